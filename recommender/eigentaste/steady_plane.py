"""An eigenplane for a group that is still arriving, which neither flips nor jumps.

Exact components of a few raters swing with each new one. These start from fixed axes, and turn
toward the group's own by steps of subspace iteration, which is continuous in the ratings.
"""

import numpy as np

from recommender.arrays import Array
from recommender.ratings import Scale

IMAGINARY_RATERS = 40
STEPS = 4
SPREAD = 0.25  # of one item's ratings, as a share of the scale


def steady_points(gauge_ratings: Array, scale: Scale) -> Array:
    """Raters × 2, in standard deviations along each axis. NaN counts as the item's mean."""
    n_raters, size = gauge_ratings.shape
    centred = (gauge_ratings - sum(scale) / 2) / (SPREAD * (scale[1] - scale[0]))
    means = np.nansum(centred, axis=0) / (n_raters + IMAGINARY_RATERS)
    centred = np.nan_to_num(centred - means)
    if size < 2:
        return np.column_stack([centred.sum(axis=1), np.zeros(n_raters)])

    # The imaginary raters differ in generosity, and less in liking early items over late ones.
    axes = _orthonormal(np.column_stack([np.ones(size), -np.arange(size)]))
    prior = 0.6 * np.eye(size) + axes * [0.3 * size, 0.1 * size] @ axes.T
    covariance = (IMAGINARY_RATERS * prior + centred.T @ centred) / (IMAGINARY_RATERS + n_raters)
    for _ in range(STEPS):
        axes = _orthonormal(covariance @ axes)
    return np.asarray(centred @ axes / np.sqrt((axes * (covariance @ axes)).sum(axis=0)))


def _orthonormal(columns: Array) -> Array:
    q, r = np.linalg.qr(columns)
    return np.asarray(q * np.sign(r.diagonal()))
