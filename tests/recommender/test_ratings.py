import subprocess
import sys
import uuid

import numpy as np
import pytest
from scipy.sparse import coo_array

from recommender import Popularity, Ratings, storage

SCALE = (-10, 10)
TABLE = np.array([[1, np.nan, 0], [np.nan, np.nan, np.nan], [np.nan, -3, 2]])


def test_dense_sparse_and_columns_agree():
    sparse = coo_array(([2, 1, 0, -3], ([2, 0, 0, 2], [2, 0, 2, 1])), shape=(3, 3))
    np.testing.assert_array_equal(Ratings.from_dense(TABLE, scale=SCALE).dense(), TABLE)
    np.testing.assert_array_equal(Ratings.from_sparse(sparse, scale=SCALE).dense(), TABLE)
    columns = Ratings.from_columns(list("caac"), [30, 10, 30, 20], [2, 1, 0, -3], scale=SCALE)
    np.testing.assert_array_equal(columns.dense(), TABLE[[0, 2]])
    assert columns.item_ids.tolist() == [10, 20, 30]


def test_keeps_each_raters_order_even_after_making_a_sparse_matrix():
    ratings = Ratings.from_columns([1, 1, 1], [2, 0, 1], [1, 2, 3], scale=SCALE)
    ratings.sparse(ratings.values).sort_indices()
    assert ratings.items.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    "ids", [np.array(["a", "b"], dtype=object), [uuid.uuid4(), uuid.uuid4()], [(1, 2), (1, 3)]]
)
def test_any_ids_can_be_stored(ids):
    ratings = Ratings.from_columns(ids, ids, [1, 2], scale=SCALE)
    assert storage.loads(storage.dumps(ratings)).n_items == 2


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Ratings.from_dense([[99]], scale=SCALE), "off the scale"),
        (lambda: Ratings.from_dense([1, 2], scale=SCALE), "raters × items"),
        (lambda: Ratings.from_dense([[1]], scale=(5, 1)), "scale must be"),
        (lambda: Ratings.from_columns([1], [1], [np.nan], scale=SCALE), "off the scale"),
        (lambda: Ratings.from_columns([1, 1], [1, 1], [2, 3], scale=SCALE), "repeat"),
        (lambda: Ratings.from_columns([1, 2], [1], [2, 3], scale=SCALE), "equally long"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_a_damaged_or_newer_model_is_refused(monkeypatch):
    model = Popularity().fit(Ratings.from_dense(TABLE, scale=SCALE))
    with pytest.raises(storage.UnreadableModelError):
        storage.loads(storage.dumps(model).replace(model.means_.tobytes(), bytes(24)))
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        from_the_future = storage.dumps(model)
    with pytest.raises(storage.UnreadableModelError, match="newer release"):
        storage.loads(from_the_future)


def test_importing_the_library_loads_no_django():
    code = "import sys, recommender; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
