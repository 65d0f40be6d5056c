import numpy as np
import pytest

from recommender.choosing import Chooser
from recommender.sampling import lot, lots

EVENLY = (np.arange(4000) + 0.5) / 4000


def shares(scores, counts, available=None, random_share=0.0):
    """How often each item is chosen, after checking that against the stated probabilities."""
    scores, counts = np.array(scores, dtype=float), np.array(counts)
    available = np.ones(len(scores), dtype=bool) if available is None else np.array(available)
    chooser = Chooser(1 / np.sqrt(0.5 + counts / 16), counts, 20, random_share)
    choices = [chooser.choose(scores, available, each) for each in EVENLY]
    found = np.bincount([choice.item for choice in choices], minlength=len(scores)) / len(EVENLY)
    assert all(abs(choice.probability - found[choice.item]) < 0.001 for choice in choices)
    return found


def test_exploring_fades_as_ratings_come_in():
    young, mature = (shares([3, 2.5, 2, -3], [count] * 4)[0] for count in (5, 5000))
    assert young < 0.75
    assert mature == 1


def test_a_new_item_gets_a_hearing_and_500_get_little_more():
    proven, counts = np.linspace(-3, 3, 100).tolist(), [5000] * 100
    assert shares([*proven, -1], [*counts, 0])[-1] == pytest.approx(0.1, abs=0.01)
    assert shares(proven + [2.9] * 500, counts + [0] * 500)[100:].sum() == pytest.approx(
        0.19, abs=0.01
    )


def test_new_items_come_before_the_dregs():
    scores, counts = np.linspace(-3, 3, 100).tolist() + [0] * 50, [5000] * 100 + [0] * 50
    assert shares(scores, counts, [n < 20 or n >= 100 for n in range(150)])[100:].sum() > 0.99


def test_the_random_share_is_uniform_over_what_is_left():
    found = shares([9, 3, 2, 1], [5000] * 4, [False, True, True, True], random_share=0.3)
    np.testing.assert_allclose(found, [0, 0.8, 0.1, 0.1], atol=0.001)


def test_lots_for_different_purposes_are_independent_and_the_same_for_one_id_or_many():
    ids = np.arange(20_000)
    one, other = lots(ids, "one"), lots(ids, "other")
    assert ((one < 0.4) & (other < 0.5)).mean() == pytest.approx(0.2, abs=0.01)
    assert lot(123, "one") == one[123]
