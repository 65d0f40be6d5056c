"""Sums and counts of ratings, from which every mean is taken."""

from __future__ import annotations

import numpy as np

from recommender.arrays import Array, divide
from recommender.ratings import Ratings, Scale
from recommender.storage import record


@record
class Totals:
    """Per item, or per group of raters and item."""

    sums: Array
    counts: Array

    @classmethod
    def of_items(cls, ratings: Ratings) -> Totals:
        return cls._binned(ratings.items, ratings.values, None, (ratings.n_items,))

    @classmethod
    def of_groups(
        cls, ratings: Ratings, groups: Array, n_groups: int, rater_weights: Array | None = None
    ) -> Totals:
        bins = ratings.per_rating(groups * ratings.n_items) + ratings.items
        weights = None if rater_weights is None else ratings.per_rating(rater_weights)
        return cls._binned(bins, ratings.values, weights, (n_groups, ratings.n_items))

    @classmethod
    def _binned(
        cls, bins: Array, values: Array, weights: Array | None, shape: tuple[int, ...]
    ) -> Totals:
        size = int(np.prod(shape))
        sums = np.bincount(bins, values if weights is None else values * weights, size)
        return cls(sums.reshape(shape), np.bincount(bins, weights, size).reshape(shape))

    def __add__(self, other: Totals) -> Totals:
        return Totals(self.sums + other.sums, self.counts + other.counts)

    def merged(self) -> Totals:
        """All groups as one."""
        return Totals(self.sums.sum(axis=0), self.counts.sum(axis=0))

    def means(self, prior: float | Array, pseudo_ratings: float = 0.0) -> Array:
        """Means pulled toward `prior`, which stands alone where there are no ratings."""
        return divide(self.sums + pseudo_ratings * prior, self.counts + pseudo_ratings, prior)

    def item_means(self, scale: Scale, pseudo_ratings: float = 0.0) -> Array:
        """Means whose prior is the grand mean or, with no ratings at all, mid-scale."""
        count = self.counts.sum()
        return self.means(self.sums.sum() / count if count else sum(scale) / 2, pseudo_ratings)
