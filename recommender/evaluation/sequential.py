"""Comparing two groups of raters while they are still arriving, however often one looks.

A fixed 95% interval misleads one look in twenty, and so sooner or later. This one is Robbins's
normal mixture: with 95% probability it holds the true difference at every look at once.
"""

import numpy as np

from recommender.arrays import Array
from recommender.evaluation.metrics import Estimate

ERROR_RATE = 0.05
MIN_PER_SIDE = 30  # before which the variances are too rough to rely on
MIXTURE_RATERS = 40  # it is narrowest, for its size, at about eight times this many a side


def margin_at_any_look(standard_error: Array | float, per_side: Array | float) -> Array:
    evidence = np.divide(per_side, MIXTURE_RATERS)
    widening = (1 + 1 / evidence) * np.log((1 + evidence) / ERROR_RATE**2)
    return np.asarray(standard_error * np.sqrt(widening))


def difference_at_any_look(first: Array, second: Array) -> Estimate:
    """The first group's mean less the second's."""
    difference = float(first.mean() - second.mean())
    if min(len(first), len(second)) < MIN_PER_SIDE:
        return Estimate(difference, None, None)
    standard_error = np.sqrt(first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second))
    margin = float(margin_at_any_look(standard_error, 2 / (1 / len(first) + 1 / len(second))))
    return Estimate(difference, difference - margin, difference + margin)
