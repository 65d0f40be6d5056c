"""What one rater's ratings say about their others, when ratings are jointly Gaussian."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from recommender.arrays import Array
from recommender.ratings import Ratings
from recommender.storage import record


@cache
def _lapack_solver() -> Any:
    """The checks in scipy.linalg.solve cost more than the solve, and SciPy is slow to import."""
    from scipy.linalg.lapack import dposv

    return dposv


@record
class Gaussian:
    """Residuals with covariance S = LLᵀ + D: a few shared tastes, and noise of each item's own.

    S[:, O] S[O, O]⁻¹ d is computed as L (I + Lₒᵀ D⁻¹ Lₒ)⁻¹ Lₒᵀ D⁻¹ d, so that the system to solve
    stays as small as the rank however many items O the rater has rated.
    """

    loadings: Array  # L: items × rank
    noise: Array  # the diagonal of D
    # The variance of each loading. A rating of a little-known item says less about the rater.
    doubts: Array

    @staticmethod
    def from_format_1(parts: dict[str, Any]) -> None:
        parts["doubts"] = np.zeros_like(parts["loadings"])

    @cached_property
    def _weighted(self) -> Array:
        return np.ascontiguousarray(self.loadings / self.noise[:, None])

    @cached_property
    def _weighted_doubts(self) -> Array:
        return np.ascontiguousarray(self.doubts / self.noise[:, None])

    @cached_property
    def _ones(self) -> Array:
        return np.ones(len(self.noise))

    def _solve(self, rated: Array, weighted: Array, right_side: Array) -> Array:
        precision = weighted.T.dot(self.loadings.take(rated, axis=0))
        doubts = self._ones[: len(rated)].dot(self._weighted_doubts.take(rated, axis=0))
        precision.ravel()[:: len(precision) + 1] += doubts + 1
        solution: Array = _lapack_solver()(precision.T, right_side, lower=True, overwrite_a=True)[1]
        return solution

    def _tastes(self, rated: Array, residuals: Array) -> Array:
        weighted = self._weighted.take(rated, axis=0)
        return self._solve(rated, weighted, residuals.dot(weighted))

    def expected(self, rated: Array, residuals: Array) -> Array:
        """Every item's expected residual."""
        return np.asarray(self.loadings.dot(self._tastes(rated, residuals)))

    def expected_many(self, ratings: Ratings, residuals: Array) -> Array:
        """Raters × items."""
        tastes = [self._tastes(*row) for row in replace(ratings, values=residuals).rows()]
        return np.asarray(np.array(tastes) @ self.loadings.T)

    def contributions(self, rated: Array, residuals: Array, item: int) -> Array:
        """Each rating's share of one item's expected residual. They add up to it."""
        weighted = self._weighted.take(rated, axis=0)
        gains = weighted.dot(self._solve(rated, weighted, self.loadings[item]))
        return np.asarray(gains * residuals)

    def information(self, rated: Array) -> Array:
        """How much variance a rating of each item would remove from the other unrated items."""
        others = np.delete(self.loadings, rated, axis=0)
        solved = self._solve(rated, self._weighted[rated], self.loadings.T).T
        own = (self.loadings * solved).sum(axis=1)
        squared_covariances = (solved @ (others.T @ others) * solved).sum(axis=1) - own**2
        return np.asarray(squared_covariances / (own + self.noise))

    def explained(self, rated: Array) -> float:
        """The share of the other items' variance that ratings of these would remove."""
        others = np.delete(self.loadings, rated, axis=0)
        left = (others * self._solve(rated, self._weighted[rated], others.T).T).sum()
        shared = np.square(others).sum()
        return float((shared - left) / (shared + np.delete(self.noise, rated).sum() or 1))

    def correlations(self, rows: Array, columns: Array) -> Array:
        spreads = np.sqrt(np.square(self.loadings).sum(axis=1) + self.noise)
        shared = self.loadings[rows] @ self.loadings[columns].T
        correlations = shared / np.outer(spreads[rows], spreads[columns])
        return np.where(rows[:, None] == columns, 1.0, correlations)
