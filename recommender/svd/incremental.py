"""The Optimal rank paper's two algorithms, which treat the last columns as newly arrived."""

from typing import Annotated

import numpy as np
from pydantic import Field

from recommender.algorithm import algorithm
from recommender.arrays import Array, largest
from recommender.svd.factors import Factors
from recommender.svd.preparation import Fill, Matrix, Normalise
from recommender.svd.sarwar import SVD


@algorithm
class IncrementalSVD(SVD):
    """Factor the old columns, then take in the last `new_share` of them by the SVD update."""

    fill: Fill = "rater"
    normalise: Normalise = "none"
    new_share: Annotated[float, Field(ge=0, lt=1)] = 0.2

    def _blocks(self) -> list[Array]:
        n_old = self.n_items_ - int(self.new_share * self.n_items_)
        return np.split(np.arange(self.n_items_), [n_old])

    def _increment(self, old: Matrix, new: Matrix, rank: int) -> Factors:
        return Factors.of(old, rank, self.seed).with_columns(new, rank)

    def _decompose(self, matrix: Matrix, rank: int) -> Factors:
        old, new = self._blocks()
        return self._increment(matrix.columns(old), matrix.columns(new), rank)


@algorithm
class ApproSVD(IncrementalSVD):
    """H Hᵀ R, where H holds the left vectors of an incremental SVD of the most rated columns.

    Each block keeps its top `column_share` of columns, c in number, each scaled by 1 / √(c·p),
    where p is the column's share of the block's ratings.
    """

    column_share: Annotated[float, Field(gt=0, le=1)] = 0.7

    def _sampled(self, matrix: Matrix, block: Array) -> Matrix:
        counts = self.totals_.counts[block]
        wanted = int(np.ceil(self.column_share * len(block)))
        kept = largest(counts, min(wanted, int(np.count_nonzero(counts))))
        shares = counts[kept] / counts.sum()
        return matrix.columns(block[kept], 1 / np.sqrt(len(kept) * shares))

    def _decompose(self, matrix: Matrix, rank: int) -> Factors:
        old, new = (self._sampled(matrix, block) for block in self._blocks())
        basis = self._increment(old, new, rank).left
        # H Hᵀ R written as an SVD, so that unseen raters can be folded in.
        right, values, rotation = np.linalg.svd(matrix.transposed_times(basis), full_matrices=False)
        return Factors(basis @ rotation.T, values, right)
