import numpy as np
import pytest

from recommender.evaluation.sequential import difference_at_any_look


def names_a_winner(seed, gap):
    """Looking after every ten raters a side, up to 1,000."""
    one, other = np.random.default_rng(seed).normal(0, 2.7, (2, 1000))
    return any(
        difference_at_any_look(one[:n] + gap, other[:n]).excludes_zero for n in range(10, 1001, 10)
    )


@pytest.mark.parametrize(("gap", "least", "most"), [(0, 0, 0.05), (0.5, 0.8, 1)])
def test_equal_sides_seldom_get_a_winner_and_a_real_gap_is_found(gap, least, most):
    assert least <= np.mean([names_a_winner(seed, gap) for seed in range(300)]) <= most
