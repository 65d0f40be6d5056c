"""What algorithms that place raters by a gauge set have in common."""

from functools import cached_property

import numpy as np
from pydantic import NonNegativeInt

from recommender.algorithm import Algorithm, Stage, algorithm
from recommender.arrays import Array, largest
from recommender.ratings import Ratings
from recommender.totals import Totals

DEFAULT_GAUGE_SIZE = 10


@algorithm
class Gauged(Algorithm):
    """`gauge` lists the gauge set's columns. Without it, the ten most rated items stand in."""

    gauge: list[NonNegativeInt] | None = None

    def begin(self, ratings: Ratings) -> None:
        super().begin(ratings)
        gauge = self.gauge or []
        if len(set(gauge)) < len(gauge) or max(gauge, default=0) >= ratings.n_items:
            raise ValueError(f"gauge must list different columns below {ratings.n_items}: {gauge}")
        self.gauge_ = np.array(gauge, dtype=int)

    def _gauge_stages(self) -> list[Stage]:
        return [Stage(Totals.of_items, self._choose_gauge)] if self.gauge is None else []

    def _choose_gauge(self, totals: Totals) -> None:
        self.gauge_ = largest(totals.counts, DEFAULT_GAUGE_SIZE)

    @cached_property
    def _nothing_rated(self) -> Array:
        return np.full(self.n_items_, np.nan)

    def gauge_ratings(self, items: Array, values: Array) -> Array:
        """One rater's ratings of the gauge set, with NaN for those missing."""
        row = self._nothing_rated.copy()
        row[items] = values
        return row.take(self.gauge_)
