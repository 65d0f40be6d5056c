"""Prediction from a truncated SVD, and keeping it fresh as raters and items arrive."""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from recommender.algorithm import algorithm
from recommender.arrays import Array
from recommender.ratings import Ratings
from recommender.svd.factors import Factors
from recommender.svd.low_rank import LowRank
from recommender.svd.preparation import Fill, Matrix, Normalise, RowScaling, prepare
from recommender.totals import Totals


@algorithm
class SVD(LowRank):
    """The rater's mean + (U√Σ)(√ΣVᵀ) of the filled, centred ratings (Sarwar).

    An unseen rater is folded in: their prepared row r predicts r V Vᵀ.
    `fold_limit` is the share of folded-in raters past which `fold_up` redoes them by update.
    """

    fill: Fill = "item"
    normalise: Normalise = "centre"
    fold_limit: Annotated[float, Field(ge=0, le=1)] = 0.05

    def _factorise(self, ratings: Ratings, rank: int) -> Factors:
        self.totals_ = Totals.of_items(ratings)
        self.means_ = self.totals_.item_means(self.scale_)
        self.scaling_ = self._scaling(ratings)
        self.rater_ids_ = ratings.rater_ids
        self.folded_ = ratings.take(np.arange(0))
        return self._decompose(self._prepared(ratings), rank)

    def _decompose(self, matrix: Matrix, rank: int) -> Factors:
        return Factors.of(matrix, rank, self.seed)

    def _scaling(self, ratings: Ratings) -> RowScaling:
        return RowScaling.of(ratings, self.normalise, float(self.means_.mean()))

    def _prepared(self, ratings: Ratings) -> Matrix:
        return prepare(ratings, self.means_, self._scaling(ratings), self.fill)

    def estimate(self, items: Array, values: Array) -> Array:
        if len(items) == 0:
            return self.means_
        mean = float(values.sum()) / len(values)
        row = self.means_.copy() if self.fill == "item" else np.full(self.n_items_, mean)
        row[items] = values
        # A z-score's spread would be divided out and multiplied back in.
        offset = 0.0 if self.normalise == "none" else mean
        return np.asarray(offset + self.factors_.right.dot((row - offset).dot(self.factors_.right)))

    def estimate_many(self, ratings: Ratings) -> Array:
        means, rows = ratings.rater_means(ratings.values)[:, None], ratings.dense()
        rows = np.where(np.isnan(rows), self.means_ if self.fill == "item" else means, rows)
        offsets, right = 0.0 if self.normalise == "none" else means, self.factors_.right
        estimates: Array = offsets + (rows - offsets) @ right @ right.T
        estimates[ratings.counts == 0] = self.means_
        return estimates

    def updatable(self) -> Self:
        return self

    def fold_in(self, newcomers: Ratings) -> Self:
        """Add raters quickly, leaving V and Σ as they are (Marković)."""
        newcomers = self.aligned(newcomers)
        self.factors_ = self.factors_.folded_in(self._prepared(newcomers))
        self.folded_ += newcomers
        self.scaling_ += self._scaling(newcomers)
        self.totals_ += Totals.of_items(newcomers)
        self.means_ = self.totals_.item_means(self.scale_)
        known, new = self.rater_ids_, newcomers.rater_ids
        self.rater_ids_ = None if known is None or new is None else np.append(known, new)
        return self

    def update(self, newcomers: Ratings) -> Self:
        """Add raters by the SVD update, along with any that were folded in before."""
        self.fold_in(newcomers)._redo_folded()
        return self

    def fold_up(self, newcomers: Ratings) -> Self:
        """Fold in; once more than `fold_limit` of the raters are folded in, redo them by update."""
        self.fold_in(newcomers)
        if self.folded_.n_raters > self.fold_limit * len(self.factors_.left):
            self._redo_folded()
        return self

    def _redo_folded(self) -> None:
        settled = len(self.factors_.left) - self.folded_.n_raters
        factors = replace(self.factors_, left=self.factors_.left[:settled])
        self._use(factors.with_rows(self._prepared(self.folded_), self.rank_))
        self.folded_ = self.folded_.take(np.arange(0))

    def add_items(self, ratings: Ratings) -> Self:
        """Add columns by the incremental SVD. `ratings` has the model's raters, and new items."""
        if ratings.n_raters != len(self.factors_.left):
            raise ValueError(f"ratings must have the model's {len(self.factors_.left)} raters")
        self._redo_folded()  # the update needs U's columns orthonormal
        old, new = self.totals_, Totals.of_items(ratings)
        self.totals_ = Totals(np.append(old.sums, new.sums), np.append(old.counts, new.counts))
        self.means_ = self.totals_.item_means(self.scale_)
        columns = prepare(ratings, self.means_[self.n_items_ :], self.scaling_, self.fill)
        known, added = self.item_ids_, ratings.item_ids
        self.item_ids_ = None if known is None or added is None else np.append(known, added)
        self.n_items_ += ratings.n_items
        self.folded_ = replace(self.folded_, n_items=self.n_items_, item_ids=self.item_ids_)
        self._use(self.factors_.with_columns(columns, self.rank_))
        return self
