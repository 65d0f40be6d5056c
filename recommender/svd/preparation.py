"""Filling the gaps and centring the rows, without ever making the matrix dense."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from recommender.arrays import Array, gram
from recommender.ratings import Ratings
from recommender.storage import record

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Fill = Literal["item", "rater"]
Normalise = Literal["centre", "zscore", "none"]


@dataclass(frozen=True)
class Matrix:
    """sparse + left · rightᵀ, where left and right have a column or two."""

    sparse: csr_array[Any]
    left: Array
    right: Array

    @classmethod
    def of_sparse(cls, sparse: csr_array[Any]) -> Matrix:
        return cls(sparse, np.zeros((sparse.shape[0], 0)), np.zeros((sparse.shape[1], 0)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def transposed(self) -> Matrix:
        return Matrix(self.sparse.T.tocsr(), self.right, self.left)

    def rows(self, picked: slice) -> Matrix:
        return Matrix(self.sparse[picked], self.left[picked], self.right)

    def columns(self, picked: Array, weights: Array | None = None) -> Matrix:
        weights = np.ones(len(picked)) if weights is None else weights
        sparse = self.sparse[:, picked].multiply(weights).tocsr()
        return Matrix(sparse, self.left, self.right[picked] * weights[:, None])

    def times(self, dense: Array) -> Array:
        return np.asarray(self.sparse @ dense + self.left @ (self.right.T @ dense))

    def transposed_times(self, dense: Array) -> Array:
        return np.asarray(self.sparse.T @ dense + self.right @ (self.left.T @ dense))

    def gram(self) -> Array:
        cross = (self.sparse.T @ self.left) @ self.right.T
        low_rank = self.right @ (self.left.T @ self.left) @ self.right.T
        return np.asarray(gram(self.sparse) + cross + cross.T + low_rank)

    def dense(self) -> Array:
        return np.asarray(self.sparse.toarray() + self.left @ self.right.T)


@record
class RowScaling:
    """Per rater: their mean rating, and the offset and spread taken out of their row."""

    means: Array
    offsets: Array
    spreads: Array

    @classmethod
    def of(cls, ratings: Ratings, normalise: Normalise, typical: float) -> RowScaling:
        """`typical` stands in for the mean of a rater who has no ratings."""
        means = ratings.rater_means(ratings.values, typical)
        spreads = np.ones(ratings.n_raters)
        if normalise == "zscore":
            deviations = ratings.values - ratings.per_rating(means)
            spreads = np.sqrt(ratings.rater_means(np.square(deviations)))
            spreads[spreads < 1e-9 * ratings.width] = 1
        return cls(means, np.zeros_like(means) if normalise == "none" else means, spreads)

    def __add__(self, other: RowScaling) -> RowScaling:
        return RowScaling(
            np.append(self.means, other.means),
            np.append(self.offsets, other.offsets),
            np.append(self.spreads, other.spreads),
        )


def prepare(ratings: Ratings, item_means: Array, scaling: RowScaling, fill: Fill) -> Matrix:
    """(ratings, with each gap filled by the item's or the rater's mean, − offset) / spread."""
    by_item = item_means if fill == "item" else np.zeros(ratings.n_items)
    by_rater = scaling.means if fill == "rater" else np.zeros(ratings.n_raters)
    beyond_fill = ratings.values - by_item[ratings.items] - ratings.per_rating(by_rater)
    return Matrix(
        ratings.sparse(beyond_fill / ratings.per_rating(scaling.spreads)),
        np.column_stack([1 / scaling.spreads, (by_rater - scaling.offsets) / scaling.spreads]),
        np.column_stack([by_item, np.ones(ratings.n_items)]),
    )
