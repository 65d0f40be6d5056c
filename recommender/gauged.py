"""What algorithms that place raters by a gauge set have in common."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import NonNegativeInt, field_validator

from recommender.algorithm import Algorithm, Stage, algorithm
from recommender.arrays import Array, largest
from recommender.ids import places_of, plain_ids
from recommender.ratings import Ratings
from recommender.totals import Totals

DEFAULT_GAUGE_SIZE = 10


@algorithm
class Gauged(Algorithm):
    """The gauge set is given by `gauge_ids`, or as columns by `gauge`.

    With neither, the ten most rated items stand in.
    """

    gauge: list[NonNegativeInt] | None = None
    gauge_ids: list[int | str] | None = None

    @field_validator("gauge_ids", mode="before")
    @classmethod
    def _as_plain_ids(cls, ids: Any) -> Any:
        return None if ids is None else plain_ids(ids, "gauge_ids").tolist()

    def begin(self, ratings: Ratings) -> None:
        super().begin(ratings)
        gauge = self.gauge or []
        if self.gauge_ids is not None:
            if self.gauge is not None:
                raise ValueError("Give gauge or gauge_ids, and not both")
            gauge = places_of(self.gauge_ids, self.item_ids, "gauge_ids").tolist()
        if len(set(gauge)) < len(gauge) or max(gauge, default=0) >= ratings.n_items:
            raise ValueError(
                f"gauge must list different columns below {ratings.n_items}: {gauge}. "
                "For ids, use gauge_ids."
            )
        self.gauge_ = np.array(gauge, dtype=int)

    def _gauge_stages(self) -> list[Stage]:
        is_given = self.gauge is not None or self.gauge_ids is not None
        return [] if is_given else [Stage(Totals.of_items, self._choose_gauge)]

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
