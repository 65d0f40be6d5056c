"""A textbook bandit, which serves everyone alike: MABWiser's Thompson sampling on plain means."""

from itertools import pairwise

import numpy as np
from mabwiser.mab import MAB, LearningPolicy

from recommender.arrays import Array
from recommender.evaluation.replay import TRAINED_AFTER, YOUNG_RATERS, YOUNG_VISIT


def young_site(truth: Array, gauge: list[int], seed: int, alpha: float) -> float:
    """The mean rating after the gauge, on the young-site protocol. The context is constant."""
    visitors = np.random.default_rng(seed).permutation(truth)[:YOUNG_RATERS]
    arms = [item for item in range(truth.shape[1]) if item not in gauge]
    bandit = MAB(arms, LearningPolicy.LinTS(alpha=alpha, l2_lambda=4), seed=seed + 1)
    bandit.fit([arms[0]], [0], [[1]])
    values = []
    for first, stop in pairwise([*TRAINED_AFTER, len(visitors)]):
        draws = [list(bandit.predict_expectations([[1]]).values()) for _ in range(first, stop)]
        shown = np.array(arms)[np.argsort(draws)[:, len(gauge) - YOUNG_VISIT :]]
        values.append(np.take_along_axis(visitors[first:stop], shown, axis=1))
        bandit.partial_fit(shown.ravel(), values[-1].ravel(), np.ones((shown.size, 1)))
    return float(np.vstack(values).mean() - visitors.mean() + truth.mean())
