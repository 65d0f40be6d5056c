"""Eigentaste as published."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from recommender.algorithm import Stage, algorithm
from recommender.arrays import Array
from recommender.eigentaste.cells import Centroids, CrowdSummary, Rectangles
from recommender.eigentaste.plane import Moments, Plane
from recommender.gauged import Gauged
from recommender.ratings import Ratings
from recommender.totals import Totals

MAX_CELLS = 1000


@algorithm
class Eigentaste(Gauged):
    """Project the gauge ratings, find the cell, and read that cell's mean ratings (Goldberg).

    `levels` sets the number of rectangles, and `clusters` the number of k-means cells.
    """

    components: Annotated[int, Field(ge=1, le=5)] = 2
    clustering: Literal["rectangles", "kmeans"] = "rectangles"
    levels: Annotated[int, Field(ge=1, le=6)] = 4
    clusters: Annotated[int, Field(ge=1, le=MAX_CELLS)] = 40

    def __post_init__(self) -> None:
        corners = 2**self.components
        n_rectangles = corners + (self.levels - 1) * corners * (corners - 1)
        if self.clustering == "rectangles" and n_rectangles > MAX_CELLS:
            raise ValueError(f"components and levels give {n_rectangles} cells, over {MAX_CELLS}")

    def stages(self) -> list[Stage]:
        return [
            *self._gauge_stages(),
            Stage(self._moments, self._learn_plane),
            Stage(self._crowd, self._learn_cells),
            Stage(self._cell_totals, self._learn_tables),
        ]

    def _complete(self, ratings: Ratings) -> tuple[Array, Array]:
        """Who rated the whole gauge, and their gauge ratings."""
        gauge_ratings = ratings.dense(self.gauge_)
        complete = ~np.isnan(gauge_ratings @ np.ones(len(self.gauge_)))
        return complete, gauge_ratings.compress(complete, axis=0)

    def _moments(self, ratings: Ratings) -> Moments:
        return Moments.of(self._complete(ratings)[1])

    def _learn_plane(self, moments: Moments) -> None:
        self.plane_ = Plane.of(moments, self.components)

    def _crowd(self, ratings: Ratings) -> CrowdSummary:
        complete, gauge_ratings = self._complete(ratings)
        return CrowdSummary.of(self.plane_.project(gauge_ratings), ratings.lots("crowd")[complete])

    def _learn_cells(self, summary: CrowdSummary) -> None:
        self.crowd_ = crowd = summary.crowd
        self.cells_ = (
            Rectangles.of(crowd, self.levels)
            if self.clustering == "rectangles"
            else Centroids.of(crowd, self.clusters, self.seed)
        )

    @property
    def n_cells(self) -> int:
        return len(self.cells_)

    def _groups(self, ratings: Ratings) -> Array:
        """Each rater's cell, with one more group for those who lack part of the gauge."""
        complete, gauge_ratings = self._complete(ratings)
        groups = np.full(ratings.n_raters, self.n_cells)
        groups[complete] = self.cells_.locate(self.plane_.project(gauge_ratings))
        return groups

    def _cell_totals(self, ratings: Ratings) -> Totals:
        return Totals.of_groups(ratings, self._groups(ratings), self.n_cells + 1)

    def _learn_tables(self, totals: Totals) -> None:
        self.totals_ = totals
        self.means_ = totals.merged().item_means(self.scale_)
        self.tables_ = totals.means(self.means_)[:-1]

    def taste_map(self) -> "Eigentaste":
        return self

    def position(self, items: Array, values: Array) -> Array:
        """One rater's point on the eigenplane."""
        gauge_ratings = self.gauge_ratings(items, values)
        missing = np.isnan(gauge_ratings)
        if missing.any():
            gauge_ratings[missing] = self._guess_gauge(items, values)[missing]
        return self.plane_.project(gauge_ratings)

    def _guess_gauge(self, items: Array, values: Array) -> Array:
        return self.plane_.means

    def cell(self, items: Array, values: Array) -> int:
        return int(self.cells_.locate(self.position(items, values)))

    def table(self, items: Array, values: Array) -> Array:
        """The lookup table of one rater's cell, or the overall means before any rating."""
        return self.tables_[self.cell(items, values)] if len(items) else self.means_

    def estimate(self, items: Array, values: Array) -> Array:
        return self.table(items, values)

    def estimate_many(self, ratings: Ratings) -> Array:
        gauge_ratings = ratings.dense(self.gauge_)
        missing = np.isnan(gauge_ratings)
        if len(lacking := np.flatnonzero(missing.any(axis=1))):
            gauge_ratings[missing] = self._guess_gauges(ratings.take(lacking))[missing[lacking]]
        tables: Array = self.tables_[self.cells_.locate(self.plane_.project(gauge_ratings))]
        tables[ratings.counts == 0] = self.means_
        return tables

    def _guess_gauges(self, ratings: Ratings) -> Array:
        return np.tile(self.plane_.means, (ratings.n_raters, 1))
