"""Principal components of the gauge ratings."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from recommender.arrays import Array, divide, top_eigenpairs
from recommender.storage import record


@record
class Moments:
    """Sums over the raters who rated the whole gauge."""

    count: int
    sums: Array
    products: Array

    @classmethod
    def of(cls, gauge_ratings: Array) -> Moments:
        return cls(len(gauge_ratings), gauge_ratings.sum(axis=0), gauge_ratings.T @ gauge_ratings)

    def __add__(self, other: Moments) -> Moments:
        return Moments(
            self.count + other.count, self.sums + other.sums, self.products + other.products
        )


@record
class Plane:
    """The top eigenvectors of C = AᵀA / (n − 1), where A is the standardised gauge ratings."""

    n_raters: int
    means: Array
    spreads: Array
    axes: Array  # gauge × components
    eigenvalues: Array  # all of them, for the scree curve

    @classmethod
    def of(cls, moments: Moments, components: int) -> Plane:
        size = len(moments.sums)
        means = moments.sums / max(moments.count, 1)
        scatter = moments.products - moments.count * np.outer(means, means)
        covariance = scatter / max(moments.count - 1, 1)
        # Rounding leaves a constant column a trace of variance, which must not be scaled up to 1.
        varies = scatter.diagonal() > 1e-10 * moments.products.diagonal()
        spreads = np.sqrt(np.where(varies, covariance.diagonal(), 0))
        eigenvalues, vectors = top_eigenpairs(divide(covariance, np.outer(spreads, spreads)), size)
        # An eigenvector's sign is arbitrary. Leaning each toward the earlier gauge items keeps the
        # map from flipping, even where two loadings tie for the largest.
        vectors = vectors * np.where(np.arange(size, 0, -1) @ vectors < 0, -1, 1)
        kept = min(components, np.count_nonzero(eigenvalues > 1e-9))
        axes = np.zeros((size, components))
        axes[:, :kept] = vectors[:, :kept]
        return cls(moments.count, means, spreads, axes, eigenvalues.clip(min=0))

    @cached_property
    def _scaled_axes(self) -> Array:
        return divide(self.axes, self.spreads[:, None])

    def project(self, gauge_ratings: Array) -> Array:
        points: Array = (gauge_ratings - self.means).dot(self._scaled_axes)
        return points
