"""Nearest raters in gauge space."""

from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from recommender.algorithm import Stage, algorithm
from recommender.arrays import Array, divide, largest
from recommender.gauged import Gauged
from recommender.ratings import Ratings
from recommender.totals import Totals


def neighbor_means(neighbors: Ratings, values: Array, weights: Array, otherwise: Array) -> Array:
    """Each item's weighted mean of `values`, over those of the neighbours who rated it."""
    weights = neighbors.per_rating(weights)
    sums = np.bincount(neighbors.items, weights * values, neighbors.n_items)
    return divide(sums, np.bincount(neighbors.items, abs(weights), neighbors.n_items), otherwise)


@algorithm
class UserKNN(Gauged):
    """The mean rating of the `neighbors` raters nearest in gauge space (Goldberg's baseline).

    "distance" weights each by 1 / (distance + 5% of the scale). "pearson" weights each by their
    correlation with the rater over the gauge, and averages ratings centred on their gauge means.
    """

    streams: ClassVar[bool] = False

    neighbors: Annotated[int, Field(ge=1, le=2000)] = 80
    weights: Literal["uniform", "distance", "pearson"] = "uniform"

    def stages(self) -> list[Stage]:
        return [*self._gauge_stages(), Stage(lambda ratings: ratings, self._learn)]

    def _learn(self, ratings: Ratings) -> None:
        self.means_ = Totals.of_items(ratings).item_means(self.scale_)
        self.ratings_ = ratings.take(ratings.counts > 0)
        self.positions_ = np.asfortranarray(self._filled(self.ratings_.dense(self.gauge_)))
        self.squared_lengths_ = np.square(self.positions_).sum(axis=1)

    def _filled(self, gauge_ratings: Array) -> Array:
        return np.where(np.isnan(gauge_ratings), self.means_[self.gauge_], gauge_ratings)

    def estimate(self, items: Array, values: Array) -> Array:
        gauge_ratings = self.gauge_ratings(items, values)
        if np.isnan(gauge_ratings).all():
            return self.means_
        position = self._filled(gauge_ratings)
        nearest = largest(self.positions_ @ (2 * position) - self.squared_lengths_, self.neighbors)
        neighbors, positions = self.ratings_.take(nearest), self.positions_[nearest]
        if self.weights == "pearson":
            return self._pearson_estimate(position, neighbors, positions)
        distances = np.linalg.norm(positions - position, axis=1)
        closeness = 1 / (0.05 * neighbors.width + distances)
        weights = closeness if self.weights == "distance" else np.ones(len(nearest))
        return neighbor_means(neighbors, neighbors.values, weights, self.means_)

    def _pearson_estimate(self, position: Array, neighbors: Ratings, positions: Array) -> Array:
        own_mean, their_means = float(position.mean()), positions.mean(axis=1)
        own, theirs = position - own_mean, positions - their_means[:, None]
        correlations = divide(theirs @ own, np.linalg.norm(theirs, axis=1) * np.linalg.norm(own))
        centred = neighbors.values - neighbors.per_rating(their_means)
        return own_mean + neighbor_means(neighbors, centred, correlations, self.means_ - own_mean)
