"""Replaying raters who rated everything, and judging every item that they are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recommender import gauge_choice
from recommender.algorithm import Algorithm
from recommender.arrays import Array
from recommender.choosing import Chooser
from recommender.eigentaste.adaptive import AdaptiveEigentaste, taste_model
from recommender.features import NO_FEATURES, ItemFeatures
from recommender.ratings import Ratings, starts_of

WHOLE_VISIT = 20
AFTER_GAUGE = 10
YOUNG_VISIT, YOUNG_RATERS, YOUNG_DRAWS = 30, 1000, 6
TRAINED_AFTER = (0, 10, 20, 30, 45, 60, 100, 150, 220, 330, 500, 700)  # raters

MakeModel = Callable[[list[int]], Algorithm]  # an unfitted one, for this gauge


@dataclass
class Replay:
    """Serves as a site does: its own gauge unless it is given one, then `Chooser`'s picks."""

    make_model: MakeModel
    features: ItemFeatures = NO_FEATURES
    fixed_gauge: Sequence[int] | None = None
    seed: int = 0

    def whole_visits(self, train: Ratings, test: Ratings) -> dict[str, Array]:
        """Each test rater's mean rating of all that they were shown, and of ten after the gauge."""
        truth, random = complete_rows(test), np.random.default_rng(self.seed)
        if len(truth) == 0:
            return {}
        gauge = self._first_gauge(train, truth, self.seed)
        length = max(WHOLE_VISIT, len(gauge) + AFTER_GAUGE)
        shown = self.serve(train, gauge, truth, length, random)
        values = np.take_along_axis(truth, shown, axis=1)
        return _means(
            score=values[:, :WHOLE_VISIT], after_gauge=values[:, len(gauge) :][:, :AFTER_GAUGE]
        )

    def young_site(self, test: Ratings) -> dict[str, Array]:
        """For each draw of raters, the mean rating on a site that knows only what it served."""
        truth = complete_rows(test)
        if len(truth) == 0:
            return {}
        nothing = replace(test.take(np.arange(0)), rater_ids=None)
        draws = [self._grow(nothing, truth, self.seed + draw) for draw in range(YOUNG_DRAWS)]
        return {name: np.array([draw[name].mean() for draw in draws]) for name in draws[0]}

    def _grow(self, known: Ratings, truth: Array, seed: int) -> dict[str, Array]:
        random = np.random.default_rng(seed)
        visitors = random.permutation(truth)[:YOUNG_RATERS]
        gauge, picked_on, values = self._first_gauge(known, truth, seed), 0, []
        trainings = [count for count in TRAINED_AFTER if count < len(visitors)]
        for first, stop in pairwise([*trainings, len(visitors)]):
            if self.fixed_gauge is None and gauge_choice.is_due_for_review(first, picked_on):
                model = taste_model(gauge, self.features, seed).fit(known)
                better = gauge_choice.clearly_better_gauge(
                    model, gauge, len(gauge), _unrated(truth)
                )
                gauge, picked_on = (better, first) if better else (gauge, picked_on)
            shown = self.serve(known, gauge, visitors[first:stop], YOUNG_VISIT, random)
            values.append(np.take_along_axis(visitors[first:stop], shown, axis=1))
            starts = starts_of(np.full(len(shown), shown.shape[1]))
            known += replace(known, starts=starts, items=shown.ravel(), values=values[-1].ravel())
        # Less the luck of who came.
        luck = np.nanmean(visitors, axis=1, keepdims=True) - np.nanmean(truth)
        fair = np.vstack(values) - luck
        return _means(score=fair, after_gauge=fair[:, len(gauge) :])

    def _first_gauge(self, known: Ratings, truth: Array, seed: int) -> list[int]:
        if self.fixed_gauge is not None:
            return list(self.fixed_gauge)
        excluded = _unrated(truth)
        size = max(min(gauge_choice.GAUGE_SIZE, (known.n_items - len(excluded)) // 2), 1)
        return gauge_choice.pick_gauge(
            taste_model([], self.features, seed).fit(known), size, excluded=excluded
        )

    def serve(
        self,
        known: Ratings,
        gauge: list[int],
        truth: Array,
        length: int,
        random: np.random.Generator,
    ) -> Array:
        """Raters × turns: the items that they are shown."""
        model = self.make_model(gauge).fit(known)
        taste = (
            model
            if isinstance(model, AdaptiveEigentaste)
            else taste_model(gauge, self.features).fit(known)
        )
        chooser = Chooser(taste.uncertainty, taste.counts, known.width)
        shown = []
        for row in truth:
            items, available = list(gauge), ~np.isnan(row)
            available[items] = False
            while len(items) < length and available.any():
                scores = model.scores(np.array(items, dtype=int), row[items])
                choice = chooser.choose(scores, available, random.random())
                assert choice is not None
                items.append(choice.item)
                available[choice.item] = False
            shown.append(items)
        return np.array(shown)


def complete_rows(ratings: Ratings) -> Array:
    """The raters who rated every item that any of them did, as a dense array."""
    n_rated = np.count_nonzero(np.bincount(ratings.items))
    return ratings.take((ratings.counts == n_rated) & (n_rated > 1)).dense()


def _unrated(truth: Array) -> list[int]:
    return [int(item) for item in np.flatnonzero(np.isnan(truth[0]))]


def _means(**values: Array) -> dict[str, Array]:
    return {name: each.mean(axis=1) for name, each in values.items() if each.size}
