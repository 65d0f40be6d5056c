"""The truncated SVD, and its update."""

from __future__ import annotations

import numpy as np

from recommender.arrays import EXACT_EIGEN_UP_TO, Array, divide, top_eigenpairs
from recommender.storage import record
from recommender.svd.preparation import Matrix

UPDATE_BLOCK = 2**21  # cells made dense at a time


@record
class Factors:
    """A ≈ U Σ Vᵀ."""

    left: Array  # U: raters × rank
    singular_values: Array
    right: Array  # V: items × rank

    @classmethod
    def of(cls, matrix: Matrix, rank: int, seed: int = 0) -> Factors:
        """By the Gram matrix where one side is short, and by Lanczos otherwise."""
        rows, columns = matrix.shape
        if rows < columns:
            return cls.of(matrix.transposed(), rank, seed).transposed()
        if columns <= max(EXACT_EIGEN_UP_TO, 2 * rank):
            squares, right = top_eigenpairs(matrix.gram(), rank)
        else:
            squares, right = _lanczos(matrix, rank, seed)
        # A direction with no variance is rounding noise, and cannot be divided by.
        kept = squares > max(1e-12 * squares.max(initial=0), 1e-18)
        singular_values, right = np.sqrt(squares[kept]), right[:, kept]
        return cls(matrix.times(right) / singular_values, singular_values, right)

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    def transposed(self) -> Factors:
        return Factors(self.right, self.singular_values, self.left)

    def truncated(self, rank: int) -> Factors:
        left, right = self.left[:, :rank].copy(), self.right[:, :rank].copy()
        return Factors(left, self.singular_values[:rank], right)

    def folded_in(self, rows: Matrix) -> Factors:
        """Each new row r becomes the row r V Σ⁻¹ of U. V and Σ stay."""
        left = np.vstack([self.left, divide(rows.times(self.right), self.singular_values)])
        return Factors(left, self.singular_values, self.right)

    def with_rows(self, rows: Matrix, rank: int) -> Factors:
        """The SVD of the present approximation with `rows` below it, cut to `rank`."""
        factors, step = self, max(UPDATE_BLOCK // max(rows.shape[1], 1), 1)
        for start in range(0, rows.shape[0], step):
            factors = factors._with_block(rows.rows(slice(start, start + step)).dense(), rank)
        return factors

    def with_columns(self, columns: Matrix, rank: int) -> Factors:
        return self.transposed().with_rows(columns.transposed(), rank).transposed()

    def _with_block(self, block: Array, rank: int) -> Factors:
        """QR of (I − VVᵀ)Tᵀ; SVD of [[Σ, 0], [TV, Rᵀ]]; rotate U and [V, Q] by it."""
        inside = block @ self.right
        basis, outside = np.linalg.qr(block.T - self.right @ inside.T)
        top = np.hstack([np.diag(self.singular_values), np.zeros((self.rank, len(outside)))])
        middle = np.vstack([top, np.hstack([inside, outside.T])])
        left, values, right = np.linalg.svd(middle, full_matrices=False)
        kept = min(rank, np.count_nonzero(values > 1e-6 * values.max(initial=1e-3)))
        return Factors(
            np.vstack([self.left @ left[: self.rank, :kept], left[self.rank :, :kept]]),
            values[:kept],
            np.hstack([self.right, basis]) @ right[:kept].T,
        )


def _lanczos(matrix: Matrix, rank: int, seed: int) -> tuple[Array, Array]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    def gram_times(vector: Array) -> Array:
        return matrix.transposed_times(matrix.times(vector))

    size = matrix.shape[1]
    start = np.random.default_rng(seed).standard_normal(size)
    if not gram_times(start).any():  # ARPACK fails on a matrix of zeros
        return np.zeros(0), np.zeros((size, 0))
    operator = LinearOperator((size, size), gram_times, dtype=float)  # type: ignore[call-overload]
    squares, vectors = eigsh(operator, rank, v0=start, tol=1e-3)
    return squares[::-1], vectors[:, ::-1]
