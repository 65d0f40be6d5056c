"""Sarwar's experiment: the error of SVD against its rank and the share of ratings it trains on."""

import numpy as np

from recommender.arrays import Array, divide, largest_by_row
from recommender.evaluation.protocols import Task
from recommender.ratings import Ratings
from recommender.svd.sarwar import SVD

RANKS = (2, 5, 10, 14, 20, 50, 100)
SHARES = (0.2, 0.5, 0.8)
NEIGHBOURS = 100
MOST_CELLS = 50_000_000  # the baseline is dense


def sarwars_errors(ratings: Ratings, seed: int = 0) -> dict[str, list[float]]:
    """The MAE over hidden ratings at each of `SHARES`: of each rank, and of the baseline."""
    if ratings.n_raters * max(ratings.n_items, ratings.n_raters) > MOST_CELLS:
        raise ValueError("Sarwar's experiment takes data up to the size of MovieLens 1M.")
    lots, errors = np.random.default_rng(seed).random(len(ratings)), dict[str, list[float]]()
    for share in SHARES:
        task = Task.hiding(ratings, lots >= share)
        for rank in [*RANKS, None]:
            estimates = (
                SVD(rank=rank).fit(task.visible).predict(task.visible)
                if rank
                else _by_neighbours(task.visible)
            )
            misses = estimates[task.hidden.raters(), task.hidden.items] - task.hidden.values
            label = f"SVD, rank {rank}" if rank else "Pearson neighbours"
            errors.setdefault(label, []).append(float(abs(misses).mean()))
    return errors


def _by_neighbours(ratings: Ratings) -> Array:
    """The rater's mean, plus how far the best-correlated raters were from their own."""
    means = ratings.rater_means(ratings.values, float(ratings.values.mean()))[:, None]
    centred = ratings.dense() - means
    rated, centred = ~np.isnan(centred), np.nan_to_num(centred)
    lengths = np.linalg.norm(centred, axis=1)
    correlations = divide(centred @ centred.T, np.outer(lengths, lengths))
    np.fill_diagonal(correlations, 0)
    nearest, weights = largest_by_row(correlations, NEIGHBOURS), np.zeros_like(correlations)
    np.put_along_axis(weights, nearest, np.take_along_axis(correlations, nearest, 1).clip(0), 1)
    return np.asarray((means + divide(weights @ centred, weights @ rated)).clip(*ratings.scale))
