from typing import Annotated

import numpy as np
from pydantic import Field

from recommender.algorithm import algorithm
from recommender.arrays import Array, divide, largest
from recommender.neighbors import neighbor_means
from recommender.ratings import Ratings
from recommender.svd.factors import Factors
from recommender.svd.low_rank import LowRank
from recommender.svd.preparation import Matrix
from recommender.totals import Totals


@algorithm
class SVDNeighbors(LowRank):
    """Rank items by how many of the rater's neighbours liked them (Sarwar's top-N method).

    Neighbours are nearest by cosine in U√Σ of the 0/1 matrix of likes or, with `reduce` off, in
    that matrix itself. A rating of `liked_from` or more is a like: by default the upper half of
    the scale. Predictions are the neighbours' mean ratings.
    """

    neighbors: Annotated[int, Field(ge=1, le=2000)] = 80
    liked_from: Annotated[float, Field(ge=-1e9, le=1e9)] | None = None
    reduce: bool = True

    def _liked(self, values: Array) -> Array:
        return values >= (sum(self.scale_) / 2 if self.liked_from is None else self.liked_from)

    def _validated_rank(self, ratings: Ratings) -> int:
        return super()._validated_rank(ratings) if self.reduce else 1

    def _factorise(self, ratings: Ratings, rank: int) -> Factors:
        self.ratings_ = ratings
        self.likes_ = ratings.where(self._liked(ratings.values))
        self.means_ = Totals.of_items(ratings).item_means(self.scale_)
        likes = self.likes_.sparse(np.ones(len(self.likes_)))
        return Factors.of(Matrix.of_sparse(likes), rank, self.seed)

    def _use(self, factors: Factors) -> None:
        roots = np.sqrt(factors.singular_values)
        points = factors.left * roots
        directions = divide(points, np.linalg.norm(points, axis=1, keepdims=True))
        self.directions_ = np.asfortranarray(directions, dtype=np.float32)
        self.item_points_ = (factors.right / roots).astype(np.float32)  # r V Σ⁻¹ √Σ folds r in

    def _nearest(self, items: Array, values: Array) -> Ratings:
        liked = items[self._liked(values)]
        if len(liked) == 0:
            return self.ratings_.take(np.arange(0))
        if self.reduce:
            cosines = self.directions_ @ self.item_points_[liked].sum(axis=0)
        else:
            shared = self.likes_.where(np.isin(self.likes_.items, liked))
            cosines = divide(shared.counts, np.sqrt(self.likes_.counts))
        return self.ratings_.take(largest(cosines, self.neighbors))

    def estimate(self, items: Array, values: Array) -> Array:
        nearest = self._nearest(items, values)
        return neighbor_means(nearest, nearest.values, np.ones(nearest.n_raters), self.means_)

    def scores(self, items: Array, values: Array) -> Array:
        nearest = self._nearest(items, values)
        votes = np.bincount(nearest.items, self._liked(nearest.values), self.n_items_)
        tie_break = (self.means_ - self.scale_[0]) / (2 * nearest.width)  # less than one vote
        return np.asarray(votes + tie_break)
