"""What every algorithm promises."""

import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from recommender import Algorithm, Ratings, algorithms, create
from recommender.evaluation.metrics import Errors
from recommender.evaluation.protocols import warm_task
from recommender.simulation import Population

GAUGE = [0, 1, 2, 3]
VARIATIONS = [
    ("Eigentaste", {"clustering": "kmeans", "clusters": 8}),
    ("AdaptiveEigentaste", {"components": 3, "levels": 2}),
    ("AdaptiveEigentaste", {"gauge": None}),
    ("UserKNN", {"weights": "distance"}),
    ("UserKNN", {"weights": "pearson"}),
    ("SVD", {"fill": "rater", "normalise": "zscore", "rank": "90%"}),
    ("SVDNeighbors", {"reduce": False}),
]
CASES = [(name, {}) for name in algorithms()] + VARIATIONS
NAN = np.nan

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]}{case[1] or ''}")
def make(request):
    name, options = request.param
    return lambda **more: create(name, options | more, gauge=GAUGE)


def dense(rows, scale=(-10, 10)):
    return Ratings.from_dense(rows, scale=scale)


def test_predicts_every_item_for_unseen_raters_within_the_scale(make, people):
    predictions = make().fit(people[0]).predict(people[1])
    assert predictions.shape == (40, 24)
    assert (abs(predictions) <= 10).all()


def test_does_better_than_guessing_one_number(make, people):
    task = warm_task(people[1], GAUGE)
    guessing = np.sqrt(np.mean((task.hidden.values - people[0].values.mean()) ** 2))
    assert Errors.of(make().fit(people[0]), task).rmse().value < guessing


def test_recommends_all_unrated_items_and_no_others(make, people):
    lists = make().fit(people[0]).recommend(people[1], n=99)
    for (rated, _), recommended in zip(people[1].rows(), lists, strict=True):
        assert sorted(recommended) == sorted(set(range(24)) - set(rated))


def test_works_on_any_scale(make, people):
    train, new = (replace(r, values=r.values / 5 + 103, scale=(101, 105)) for r in people)
    predictions = make().fit(train).predict(new)
    assert 101 <= predictions.min() < predictions.max() <= 105
    train, new = (replace(r, values=r.values * 4, scale=(-40, 40)) for r in people)
    usual = make().fit(people[0]).predict(people[1])
    np.testing.assert_allclose(make().fit(train).predict(new) / 4, usual, atol=0.02)


def test_zero_is_a_rating(make):
    rows = np.tile([9.0, 8, 9, 8, 0, 9], (30, 1))
    model = make().fit(dense(rows))
    assert 4 not in model.recommend(dense([[9, 8, 9, 8, 0, NAN]]))[0]
    predictions = model.predict(dense([[9, 8, 9, 8, NAN, NAN]]))[0]
    assert predictions[4] < predictions[5]


@pytest.mark.parametrize(
    "rows",
    [
        np.zeros((0, 5)),
        np.full((3, 5), NAN),
        [[1, 2, 3, 4, 5]],
        np.full((20, 5), 3.3),
        np.zeros((20, 5)),
        [[1, 2, 3, 4, NAN], [NAN] * 5, [1, -2, 5, NAN, NAN], [1, 7, -3, 2, NAN]],
    ],
    ids=["no raters", "no ratings", "one rater", "identical", "zeros", "gaps and a constant"],
)
def test_copes_with_degenerate_data(make, rows):
    newcomers = dense([[NAN] * 5, [NAN, NAN, NAN, NAN, 4], [1, 2, 3, 4, 5]])
    model = make().fit(dense(rows))
    assert np.isfinite(model.predict(newcomers)).all()
    assert [len(best) for best in model.recommend(newcomers)] == [5, 4, 0]


def test_the_same_seed_gives_the_same_result_even_after_another_fit(make, people):
    used = make(seed=3).fit(dense(np.eye(6)))
    used.predict(dense(np.eye(6)))
    first, second = (model.fit(people[0]).predict(people[1]) for model in (make(seed=3), used))
    np.testing.assert_array_equal(first, second)


def test_saves_and_loads_without_pickle(make, people, tmp_path):
    model = make().fit(people[0])
    model.save(tmp_path / "model")
    loaded = Algorithm.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict(people[1]), model.predict(people[1]))
    assert loaded.options == model.options
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert all(b"'|O'" not in archive.read(name)[:128] for name in archive.namelist())


def test_a_wrong_parameter_is_named(make):
    with pytest.raises(ValueError, match="colour"):
        type(make())(colour=1)
    with pytest.raises(ValueError, match="seed"):
        make(seed=-1)


def test_refuses_ratings_that_do_not_match(make, people):
    with pytest.raises(ValueError, match="not fitted"):
        make().predict(people[1])
    model = make().fit(people[0])
    with pytest.raises(ValueError, match="3 items"):
        model.predict(dense([[1, 2, 3]]))
    with pytest.raises(ValueError, match="scale"):
        model.predict(replace(people[1], scale=(-20, 20)))


def test_matches_items_by_id(make, people):
    train = people[0]
    names = np.array([f"joke {n:02}" for n in range(24)])
    model = make().fit(
        Ratings.from_columns(train.raters(), names[train.items], train.values, scale=(-10, 10))
    )
    new = Ratings.from_columns(["x", "x"], ["joke 07", "unheard of"], [5, 1], scale=(-10, 10))
    assert set(model.recommend(new, n=99)[0]) == set(names) - {"joke 07"}


@pytest.mark.parametrize("name", algorithms())
@pytest.mark.slow
def test_never_makes_a_big_sparse_matrix_dense(name):
    ratings = Population(np.arange(700) % 5).rate(40_000, 0.004, GAUGE)
    model = create(name, {}, gauge=GAUGE, rank=3)
    model.fit(ratings.take(np.arange(50)))  # imports would count too
    tracemalloc.start()
    model.fit(ratings).predict(ratings.take(np.arange(5)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.6 * 40_000 * 700 * 8


@pytest.mark.parametrize("name", algorithms())
def test_every_number_that_can_be_set_has_a_bound(name):
    for option in algorithms()[name].option_names():
        with pytest.raises(ValueError, match=option):
            create(name, {option: 10**12})


def test_a_model_stored_with_options_beyond_todays_bounds_still_loads(people, tmp_path):
    model = create("Eigentaste5", {}, gauge=GAUGE).fit(people[0])
    model.window = 5000
    model.save(tmp_path / "model")
    assert Algorithm.load(tmp_path / "model").window == 5000
