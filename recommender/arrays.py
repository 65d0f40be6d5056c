"""Linear algebra that several algorithms share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = NDArray[Any]

DENSE_BLOCK = 2**19  # cells made dense at a time
DENSE_FROM = 0.04  # the density above which BLAS beats a sparse product
EXACT_EIGEN_UP_TO = 600


def divide(numerator: Array, denominator: Array, otherwise: float | Array = 0.0) -> Array:
    """Divide, with `otherwise` wherever the denominator is zero."""
    quotient = np.empty(np.broadcast_shapes(numerator.shape, denominator.shape))
    quotient[...] = otherwise
    np.divide(numerator, denominator, out=quotient, where=denominator != 0)
    return quotient


def largest(scores: Array, count: int) -> Array:
    """The positions of the `count` largest scores, largest first."""
    if count >= len(scores) // 4:
        return (-scores).argsort(kind="stable")[:count]
    candidates = np.sort(np.argpartition(-scores, count)[:count])
    return candidates[(-scores[candidates]).argsort(kind="stable")]


def gram(matrix: csr_array[Any]) -> Array:
    """AᵀA as a dense array, without making more than a block of A dense."""
    rows, columns = matrix.shape
    if matrix.nnz < DENSE_FROM * rows * columns:
        from sklearn.utils.extmath import safe_sparse_dot  # SciPy's builds a sparse result first

        return np.asarray(safe_sparse_dot(matrix.T, matrix, dense_output=True))
    total = np.zeros((columns, columns), dtype=matrix.dtype)
    step = max(DENSE_BLOCK // max(columns, 1), columns, 1)
    for start in range(0, rows, step):
        block = matrix[start : start + step].toarray()
        total += block.T @ block
    return total


def inverses(matrices: Array, least_eigenvalue: float = 0.0) -> Array:
    """Of many small positive definite matrices, in a third of LAPACK's time for one after another.

    W, the inverse of the Cholesky factor, grows a row at a time for all at once; A⁻¹ = WᵀW.
    """
    a = np.ascontiguousarray(matrices.transpose(1, 2, 0))
    w = np.zeros_like(a)
    for row in range(len(a)):
        so_far = w[:row, :row]
        cholesky_row = np.einsum("jkm,km->jm", so_far, a[row, :row])
        pivot = a[row, row] - np.square(cholesky_row).sum(axis=0)
        w[row, row] = 1 / np.sqrt(pivot.clip(min=least_eigenvalue))  # only rounding goes below it
        w[row, :row] = -np.einsum("km,kjm->jm", cholesky_row, so_far) * w[row, row]
    w = np.ascontiguousarray(w.transpose(2, 0, 1))
    return np.asarray(w.transpose(0, 2, 1) @ w)


def top_eigenpairs(symmetric: Array, count: int) -> tuple[Array, Array]:
    """The largest eigenvalues, descending, and their eigenvectors as columns."""
    if len(symmetric) <= max(EXACT_EIGEN_UP_TO, 2 * count):
        values, vectors = np.linalg.eigh(symmetric)
    else:
        from sklearn.utils.extmath import randomized_range_finder

        basis = randomized_range_finder(symmetric, size=2 * count, n_iter=3, random_state=0)
        values, rotation = np.linalg.eigh(basis.T @ symmetric @ basis)
        vectors = basis @ rotation
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def k_means(points: Array, count: int, seed: int) -> tuple[Array, Array]:
    """Up to `count` centres, and each point's centre."""
    from sklearn.cluster import KMeans  # slow to import, and never needed for serving

    points = points.round(9)
    count = min(count, len(np.unique(points, axis=0)))
    fitted = KMeans(count, random_state=seed).fit(points)
    return fitted.cluster_centers_, fitted.labels_


def largest_by_row(scores: Array, count: int) -> Array:
    if count >= scores.shape[1] // 4:
        return (-scores).argsort(axis=1, kind="stable")[:, :count]
    candidates = np.sort(np.argpartition(-scores, count, axis=1)[:, :count])
    order = (-np.take_along_axis(scores, candidates, 1)).argsort(axis=1, kind="stable")
    return np.take_along_axis(candidates, order, 1)
