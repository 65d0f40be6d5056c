"""Item factors in one pass, for a few items of which every two have often been rated together."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from recommender.arrays import Array, gram, top_eigenpairs
from recommender.eigentaste.item_factors import ItemFactors
from recommender.ratings import Ratings
from recommender.storage import record

MAX_ITEMS = 300  # that have ratings; it bounds the items × items arrays
MIN_PAIR_WEIGHT = 500
# Raters who stay count for more: they are the ones who get recommendations.
FULL_WEIGHT_AT = 100  # ratings
NOISE_FLOOR = 0.2  # the least share of an item's variance that is its own
ITERATIONS = 6


def might_suffice(counts: Array) -> bool:
    """Whether the items' numbers of ratings make it worth summing over pairs."""
    rated = counts[counts > 0]
    return 1 < len(rated) <= MAX_ITEMS and rated.min() >= MIN_PAIR_WEIGHT


@record
class PairSums:
    """For every two rated items, over the raters who rated both: Σ weight · d · d′ and Σ weight."""

    products: Array
    weights: Array
    sums: Array  # Σ weight · d, for each item

    @classmethod
    def of(cls, ratings: Ratings, residuals: Array, rated: Array) -> PairSums:
        if not rated.all():
            columns = rated.cumsum(dtype=np.int32) - 1
            ratings = replace(ratings, items=columns[ratings.items], n_items=int(rated.sum()))
        rater_roots = np.sqrt(np.minimum(ratings.counts / FULL_WEIGHT_AT, 1), dtype=np.float32)
        roots = ratings.per_rating(rater_roots)
        weighted = ratings.sparse(np.multiply(residuals, roots, dtype=np.float32))
        return cls(gram(weighted), gram(ratings.sparse(roots)), rater_roots @ weighted)

    def __add__(self, other: PairSums) -> PairSums:
        return PairSums(
            self.products + other.products, self.weights + other.weights, self.sums + other.sums
        )

    @property
    def suffice(self) -> bool:
        return bool(self.weights.min() >= MIN_PAIR_WEIGHT)

    def factors(self, rated: Array, max_rank: int, least_variance: float) -> ItemFactors:
        """Split the covariance into shared tastes and noise. Unrated items are left at zero."""
        counts = self.weights.diagonal()
        means = self.sums.astype(float) / counts
        covariance = self.products / self.weights - np.outer(means, means)
        spreads = np.sqrt(covariance.diagonal().clip(min=least_variance))
        correlations = covariance / np.outer(spreads, spreads)
        np.fill_diagonal(correlations, 1)
        loadings, noise = _factor(correlations, float((1 / self.weights).mean()), max_rank)

        weights, variances = np.zeros((2, len(rated), 1 + loadings.shape[1]))
        weights[rated] = np.column_stack([means, loadings * spreads[:, None]])
        all_noise = np.zeros(len(rated))
        all_noise[rated] = noise * spreads**2
        variances[rated, 0] = all_noise[rated] / counts
        return ItemFactors(weights, variances, all_noise)


def _factor(correlations: Array, sampling_variance: float, max_rank: int) -> tuple[Array, Array]:
    """Factor analysis, keeping only what the amount of data can vouch for."""
    noise = np.full(len(correlations), 0.6)
    for _ in range(ITERATIONS):
        roots = np.sqrt(noise)[:, None]
        eigenvalues, vectors = top_eigenpairs(correlations / roots / roots.T, max_rank + 1)
        strengths = (eigenvalues - 1).clip(min=0)
        # Sampling error alone gives eigenvalues of this typical size (Wigner's semicircle), or,
        # where items far outnumber tastes, about that of the first one past the rank.
        typical = np.sqrt(sampling_variance * len(noise)) / noise.mean()
        edge = max(typical, strengths[max_rank:].sum())
        strengths = np.sqrt((strengths**2 - edge**2).clip(min=0))
        kept = strengths >= min(0.05, strengths.max())
        kept[max_rank:] = False
        loadings = roots * vectors[:, kept] * np.sqrt(strengths[kept])
        noise = (1 - np.square(loadings).sum(axis=1)).clip(min=NOISE_FLOOR)
    return loadings, noise
