"""Eigentaste that keeps learning after the gauge."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field, NonNegativeInt

from recommender import storage
from recommender.algorithm import Stage, algorithm
from recommender.arrays import Array
from recommender.eigentaste import pairs, variational
from recommender.eigentaste.classic import Eigentaste
from recommender.eigentaste.gaussian import Gaussian
from recommender.eigentaste.item_factors import MEAN_SHARE, ItemFactors, ItemPrior
from recommender.eigentaste.rater_weights import RaterWeights
from recommender.features import ItemFeatures
from recommender.ratings import Ratings
from recommender.storage import record
from recommender.totals import Totals

# Before any data, the spread of ratings as a share of the scale, and its worth in ratings.
PRIOR_SPREAD, SPREAD_PSEUDO_RATINGS = 0.25, 100
ITEM_PSEUDO_RATINGS = 20
THIN_RANK, RICH_RANK = 12, 20
RICH_FROM = 200  # ratings for each item
PASSES = 32
# All but the last passes only find the directions of taste, for which a sample is enough.
FULL_PASSES, MIN_SAMPLE = 2, 200_000


@record
class SpreadTotals:
    totals: Totals
    squares: float  # of the distances from mid-scale
    n_raters: int

    def __add__(self, other: SpreadTotals) -> SpreadTotals:
        return SpreadTotals(
            self.totals + other.totals, self.squares + other.squares, self.n_raters + other.n_raters
        )


@algorithm
class AdaptiveEigentaste(Eigentaste):
    """The cell's table, corrected by how the rater has differed from it so far.

        prediction = table + S[:, O] S[O, O]⁻¹ d

    where d is rating − table on the rated items O, and S is the covariance of such residuals.
    `topics` (a number for each item, or −1) and `lengths` guide it while ratings are few.
    So does an item's number of ratings, if `self_selected` says that raters chose what to rate.
    `pseudo_ratings` pulls each cell's table toward the overall means.
    """

    why: ClassVar[str] = "It was our best guess among the jokes left."

    topics: list[int] | None = None
    lengths: list[NonNegativeInt] | None = None
    self_selected: bool = True
    max_rank: Annotated[int, Field(ge=1, le=200)] = 60
    pseudo_ratings: Annotated[float, Field(ge=0, le=1e9)] = 1000

    @staticmethod
    def from_format_1(parts: dict[str, Any]) -> None:
        noise, counts = parts["gaussian_"].noise, parts["totals_"].merged().counts
        parts["variance_"] = float(noise.mean())
        parts["mean_variances_"] = 1 / (counts / noise + 1 / (MEAN_SHARE * noise.mean()))

    def begin(self, ratings: Ratings) -> None:
        for name in ("topics", "lengths"):
            if getattr(self, name) is not None and len(getattr(self, name)) != ratings.n_items:
                raise ValueError(
                    f"{name} must have one entry for each of the {ratings.n_items} items"
                )
        super().begin(ratings)
        self.tries_pairs_, self.n_passes_ = False, 0

    def stages(self) -> list[Stage]:
        stages = [*super().stages()[:-1], Stage(self._spread_totals, self._learn_first_tables)]
        if self.tries_pairs_:
            stages.append(Stage(self._pair_sums, self._learn_from_pairs))
        return stages + [self._pass(left) for left in reversed(range(self.n_passes_))]

    def _pass(self, left: int) -> Stage:
        enough = max(MIN_SAMPLE, RICH_FROM * np.count_nonzero(self.counts))
        share = 1 if left < FULL_PASSES else enough / self.counts.sum()
        return Stage(partial(self._taste_sums, left), partial(self._learn_from_tastes, left), share)

    def _complete(self, ratings: Ratings) -> tuple[Array, Array]:
        """Those who skipped one gauge item count too, with their own mean in its place."""
        table = ratings.dense(self.gauge_)
        missing = np.isnan(table)
        gaps = missing @ np.ones(len(self.gauge_))
        counted = gaps <= (len(self.gauge_) > 2 and not self.self_selected)
        if gaps[counted].any():
            rows, columns = np.nonzero(missing & counted[:, None])
            table[rows, columns] = np.nanmean(table[rows], axis=1)
        return counted, table.compress(counted, axis=0)

    def _spread_totals(self, ratings: Ratings) -> SpreadTotals:
        distances = ratings.values - sum(self.scale_) / 2
        return SpreadTotals(
            self._cell_totals(ratings), float(distances @ distances), ratings.n_raters
        )

    def _learn_first_tables(self, summary: SpreadTotals) -> None:
        """The grand mean, and how each cell differs from the others. The factors add the rest."""
        self.totals_, overall = summary.totals, summary.totals.merged()
        middle, n_ratings = sum(self.scale_) / 2, overall.counts.sum()
        grand_mean = overall.sums.sum() / n_ratings if n_ratings else middle
        scatter = Totals(summary.squares - n_ratings * (grand_mean - middle) ** 2, n_ratings)
        prior_variance = (PRIOR_SPREAD * (self.scale_[1] - self.scale_[0])) ** 2
        self.variance_ = float(scatter.means(prior_variance, SPREAD_PSEUDO_RATINGS))

        self.usual_count_ = float(n_ratings / max(summary.n_raters, 1))
        means = overall.item_means(self.scale_, ITEM_PSEUDO_RATINGS)
        self.means_ = np.full(self.n_items_, grand_mean)
        self.tables_ = grand_mean + (self.totals_.means(means, self.pseudo_ratings) - means)[:-1]
        if pairs.might_suffice(overall.counts):
            self.tries_pairs_ = True
            self._shift_tables(means - grand_mean)  # the pair sums want residuals near zero
        else:
            self._plan_passes()

    def _shift_tables(self, shifts: Array) -> None:
        self.means_, self.tables_ = self.means_ + shifts, self.tables_ + shifts

    def _residuals(self, ratings: Ratings) -> Array:
        tables = np.vstack([self.tables_, self.means_])
        places = ratings.per_rating(self._groups(ratings) * self.n_items_) + ratings.items
        return np.asarray(ratings.values - tables.take(places))

    def _pair_sums(self, ratings: Ratings) -> pairs.PairSums:
        return pairs.PairSums.of(ratings, self._residuals(ratings), self.counts > 0)

    def _learn_from_pairs(self, sums: pairs.PairSums) -> None:
        if not sums.suffice:
            self._shift_tables(self.means_.mean() - self.means_)
            self._plan_passes()
            return
        self._adopt(sums.factors(self.counts > 0, self.max_rank, 1e-4 * self.variance_))
        self._guess_unrated(ItemFeatures(self.topics, self.lengths))

    def _plan_passes(self) -> None:
        rich = self.counts.sum() >= RICH_FROM * np.count_nonzero(self.counts)
        n_topics = ItemFeatures(self.topics).on_topic(self.n_items_).shape[1]
        wanted = 1 + n_topics
        if self.counts.any():
            wanted = RICH_RANK if rich else min(max(wanted, THIN_RANK), RICH_RANK)
        guess = self._guess(min(wanted, self.max_rank))
        if not self.counts.any():
            self._adopt(guess)
            return
        self.n_passes_, self.factors_ = PASSES, variational.random_start(guess, self.seed)
        self.prior_ = ItemPrior(guess.weights, np.diag(guess.variances[0]))

    def _guess(self, rank: int) -> ItemFactors:
        return ItemFactors.guess(
            ItemFeatures(self.topics).on_topic(self.n_items_), rank, self.variance_
        )

    def _taste_sums(self, passes_left: int, ratings: Ratings) -> variational.TasteSums:
        residuals = replace(ratings, values=self._residuals(ratings))
        weights = (
            RaterWeights.one_vote_each(residuals)
            if passes_left == self.n_passes_ - 1
            else RaterWeights.against(
                self.factors_.weights[:, 0], self.variance_, self.usual_count_, residuals
            )
        )
        return variational.sum_tastes(residuals, self.factors_, weights)

    def _learn_from_tastes(self, passes_left: int, sums: variational.TasteSums) -> None:
        self.factors_ = factors = variational.update(sums.rescaled(), self.factors_, self.prior_)
        if passes_left == 0:
            del self.factors_, self.prior_
            self._adopt(factors)
            return
        rated, features = sums.counts > 0, ItemFeatures(self.topics, self.lengths)
        design = features.design(rated, self.counts if self.self_selected else None)
        guess = self._guess(factors.weights.shape[1] - 1)
        self.prior_ = ItemPrior.learn(factors, rated, design, guess)

    def _adopt(self, factors: ItemFactors) -> None:
        self._shift_tables(factors.weights[:, 0])
        self.mean_variances_ = factors.variances[:, 0].copy()
        loadings, doubts = factors.weights[:, 1:].copy(), factors.variances[:, 1:].copy()
        self.gaussian_ = Gaussian(loadings, factors.noise, doubts)

    def _guess_unrated(self, features: ItemFeatures, known: Array | None = None) -> None:
        """Give the items that are not known the factors that the known ones lead us to expect."""
        known = self.counts > 0 if known is None else known
        gaussian, centre = self.gaussian_, self.means_[known].mean()
        factors = ItemFactors(
            np.column_stack([self.means_ - centre, gaussian.loadings]),
            np.column_stack([self.mean_variances_, gaussian.doubts]),
            gaussian.noise,
        )
        # The directions of taste are settled by now, and need not be the guess's.
        blank = ItemFactors.guess(
            np.zeros((len(known), 0)), gaussian.loadings.shape[1], self.variance_
        )
        blank.weights[:] = blank.variances[:, 1:] = 0
        prior = ItemPrior.learn(factors, known, features.design(known), blank)
        self._shift_tables(centre - self.means_)
        self._adopt(factors.where(known, prior.factors(gaussian.noise[known].mean())))

    def with_new_items(self, ids: Array, features: ItemFeatures) -> Self:
        if len(ids) == 0:
            return self

        def widened(array: Array, axis: int = -1) -> Array:
            widths = [(0, 0)] * array.ndim
            widths[axis] = (0, len(ids))
            return np.pad(array, widths)

        grown = storage.copied(self)
        grown.topics, grown.lengths = features
        grown.n_items_ += len(ids)
        grown.item_ids_ = None if self.item_ids_ is None else np.append(self.item_ids_, ids)
        grown.totals_ = Totals(widened(self.totals_.sums), widened(self.totals_.counts))
        grown.means_, grown.tables_ = widened(self.means_), widened(self.tables_)
        grown.mean_variances_, old = widened(self.mean_variances_), self.gaussian_
        grown.gaussian_ = Gaussian(
            widened(old.loadings, 0), widened(old.noise), widened(old.doubts, 0)
        )
        grown._guess_unrated(features, known=np.arange(grown.n_items_) < self.n_items_)
        return grown

    @cached_property
    def counts(self) -> Array:
        """How many ratings each item has."""
        return self.totals_.merged().counts

    @property
    def uncertainty(self) -> Array:
        """The standard deviation of what it knows of each item's mean."""
        return np.asarray(np.sqrt(self.mean_variances_))

    def _corrected(self, table: Array, items: Array, values: Array) -> Array:
        return np.asarray(table + self.gaussian_.expected(items, values - table.take(items)))

    def _guess_gauge(self, items: Array, values: Array) -> Array:
        return np.asarray(self._corrected(self.means_, items, values)[self.gauge_])

    def estimate(self, items: Array, values: Array) -> Array:
        return self._corrected(self.table(items, values), items, values)

    def _guess_gauges(self, ratings: Ratings) -> Array:
        expected = self.gaussian_.expected_many(
            ratings, ratings.values - self.means_[ratings.items]
        )
        return np.asarray((self.means_ + expected)[:, self.gauge_])

    def estimate_many(self, ratings: Ratings) -> Array:
        tables = super().estimate_many(ratings)
        residuals = ratings.values - tables[ratings.raters(), ratings.items]
        return np.asarray(tables + self.gaussian_.expected_many(ratings, residuals))

    def explain(self, items: Array, values: Array, item: int) -> tuple[float, Array]:
        table = self.table(items, values)
        return table[item], self.gaussian_.contributions(items, values - table.take(items), item)

    @cached_property
    def whole_gaussian(self) -> Gaussian:
        """Of the ratings themselves: what the cells explain, and the residuals on top."""
        sizes = self.totals_.counts[:-1].sum(axis=1, keepdims=True)
        between_cells = (self.tables_ - self.means_) * np.sqrt(sizes / (sizes.sum() or 1))
        loadings = np.hstack([self.gaussian_.loadings, between_cells.T])
        doubts = np.hstack([self.gaussian_.doubts, np.zeros_like(between_cells.T)])
        return Gaussian(loadings, self.gaussian_.noise, doubts)


def taste_model(
    gauge: list[int] | None, features: ItemFeatures, seed: int = 0
) -> AdaptiveEigentaste:
    """The model as a site sets it up. Whatever ranks the items, this one steers the exploring."""
    return AdaptiveEigentaste(gauge=gauge, seed=seed, self_selected=False, **features._asdict())
