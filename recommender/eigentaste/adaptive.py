"""Eigentaste that keeps learning after the gauge."""

from __future__ import annotations

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from recommender.algorithm import Stage, algorithm
from recommender.arrays import Array
from recommender.eigentaste.classic import Eigentaste
from recommender.eigentaste.covariance import PairSums, estimate_gaussian
from recommender.ratings import Ratings
from recommender.storage import record
from recommender.totals import Totals

MAX_ITEMS = 10_000  # training holds a few items × items arrays
FULL_WEIGHT_AT = 100  # ratings
ITEM_PSEUDO_RATINGS = 20


@record
class WeightedTotals:
    totals: Totals
    n_ratings: int

    def __add__(self, other: WeightedTotals) -> WeightedTotals:
        return WeightedTotals(self.totals + other.totals, self.n_ratings + other.n_ratings)


@algorithm
class AdaptiveEigentaste(Eigentaste):
    """The cell's table, corrected by how the rater has differed from it so far.

        prediction = table + S[:, O] S[O, O]⁻¹ d

    where d is rating − table on the rated items O, and S is the covariance of such residuals.
    `topics` gives each item's topic number, or −1; it guides S while ratings are few.
    `pseudo_ratings` pulls each cell's table toward the overall means.
    """

    topics: list[int] | None = None
    max_rank: PositiveInt = 60
    pseudo_ratings: NonNegativeFloat = 1000

    def begin(self, ratings: Ratings) -> None:
        if ratings.n_items > MAX_ITEMS:
            raise ValueError(
                f"{self.name} takes up to {MAX_ITEMS:,} items, not {ratings.n_items:,}"
            )
        if self.topics is not None and len(self.topics) != ratings.n_items:
            raise ValueError(f"topics must have one entry for each of the {ratings.n_items} items")
        super().begin(ratings)

    def stages(self) -> list[Stage]:
        return [
            *super().stages()[:-1],
            Stage(self._weighted_totals, self._learn_shrunk_tables),
            Stage(self._pair_sums, self._learn_gaussian),
        ]

    @staticmethod
    def _weights(ratings: Ratings) -> Array:
        """Raters who stay count for more: they are the ones who get recommendations."""
        return np.minimum(ratings.counts, FULL_WEIGHT_AT).astype(float)

    def _weighted_totals(self, ratings: Ratings) -> WeightedTotals:
        groups, weights = self._groups(ratings), self._weights(ratings)
        totals = Totals.of_groups(ratings, groups, self.n_cells + 1, weights)
        return WeightedTotals(totals, len(ratings))

    def _learn_shrunk_tables(self, weighted: WeightedTotals) -> None:
        sums, counts = weighted.totals.sums, weighted.totals.counts
        self.mean_weight_ = float(counts.sum()) / weighted.n_ratings if weighted.n_ratings else 1.0
        self.totals_ = Totals(sums / self.mean_weight_, counts / self.mean_weight_)
        self.means_ = self.totals_.merged().item_means(self.scale_, ITEM_PSEUDO_RATINGS)
        self.tables_ = self.totals_.means(self.means_, self.pseudo_ratings)[:-1]

    def _pair_sums(self, ratings: Ratings) -> PairSums:
        tables = np.vstack([self.tables_, self.means_])
        places = ratings.per_rating(self._groups(ratings) * self.n_items_) + ratings.items
        weights = self._weights(ratings) / self.mean_weight_
        return PairSums.of(ratings, ratings.values - tables.take(places), weights)

    def _learn_gaussian(self, sums: PairSums) -> None:
        topics = np.full(self.n_items_, -1) if self.topics is None else np.array(self.topics)
        width = self.scale_[1] - self.scale_[0]
        self.gaussian_ = estimate_gaussian(sums, topics, width, self.max_rank)

    def _corrected(self, table: Array, items: Array, values: Array) -> Array:
        return np.asarray(table + self.gaussian_.expected(items, values - table.take(items)))

    def _guess_gauge(self, items: Array, values: Array) -> Array:
        return np.asarray(self._corrected(self.means_, items, values)[self.gauge_])

    def estimate(self, items: Array, values: Array) -> Array:
        return self._corrected(self.table(items, values), items, values)

    def explain(self, items: Array, values: Array, item: int) -> tuple[float, Array]:
        """The table's entry for `item`, and what each rating adds to it to make the estimate."""
        table = self.table(items, values)
        return table[item], self.gaussian_.contributions(items, values - table.take(items), item)

    def correlations(self, rows: Array, columns: Array) -> Array:
        """Between the ratings of items: what the cells explain, and the residuals on top."""
        sizes = self.totals_.counts[:-1].sum(axis=1, keepdims=True)
        between_cells = (self.tables_ - self.means_) * np.sqrt(sizes / (sizes.sum() or 1))
        loadings = np.hstack([self.gaussian_.loadings, between_cells.T])
        loadings /= np.sqrt(np.square(loadings).sum(axis=1) + self.gaussian_.noise)[:, None]
        return np.where(rows[:, None] == columns, 1.0, loadings[rows] @ loadings[columns].T)
