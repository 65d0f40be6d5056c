"""What one rater's ratings say about their others, when ratings are jointly Gaussian."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

import numpy as np

from recommender.arrays import Array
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

    @cached_property
    def _weighted(self) -> Array:
        return np.ascontiguousarray(self.loadings / self.noise[:, None])

    @cached_property
    def _identity(self) -> Array:
        return np.eye(self.loadings.shape[1])

    def _solve(self, rated: Array, weighted: Array, right_side: Array) -> Array:
        precision = weighted.T.dot(self.loadings.take(rated, axis=0))
        precision += self._identity
        solution: Array = _lapack_solver()(precision.T, right_side, lower=True, overwrite_a=True)[1]
        return solution

    def expected(self, rated: Array, residuals: Array) -> Array:
        """Every item's expected residual."""
        weighted = self._weighted.take(rated, axis=0)
        tastes = self._solve(rated, weighted, residuals.dot(weighted))
        return np.asarray(self.loadings.dot(tastes))

    def contributions(self, rated: Array, residuals: Array, item: int) -> Array:
        """Each rating's share of one item's expected residual. They add up to it."""
        weighted = self._weighted.take(rated, axis=0)
        gains = weighted.dot(self._solve(rated, weighted, self.loadings[item]))
        return np.asarray(gains * residuals)

    def uncertainty(self, rated: Array) -> Array:
        """The standard deviation left in every item."""
        solved = self._solve(rated, self._weighted[rated], self.loadings.T)
        return np.asarray(np.sqrt((self.loadings * solved.T).sum(axis=1) + self.noise))

    def information(self, rated: Array) -> Array:
        """How much variance a rating of each item would remove from the other unrated items."""
        others = np.delete(self.loadings, rated, axis=0)
        solved = self._solve(rated, self._weighted[rated], self.loadings.T).T
        own = (self.loadings * solved).sum(axis=1)
        squared_covariances = (solved @ (others.T @ others) * solved).sum(axis=1) - own**2
        return np.asarray(squared_covariances / (own + self.noise))
