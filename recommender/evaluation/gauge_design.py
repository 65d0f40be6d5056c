"""Choosing a gauge set, and back-testing one against another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.arrays import Array
from recommender.eigentaste.adaptive import AdaptiveEigentaste, taste_model
from recommender.evaluation.metrics import Errors, Estimate
from recommender.evaluation.protocols import Task, gauge_task, split_raters
from recommender.features import NO_FEATURES, ItemFeatures
from recommender.gauge_choice import BALANCED, GAUGE_SIZE, GaugeFigures, gauge_figures, pick_gauge
from recommender.ratings import Ratings

MIN_TEST_RATERS = 30


@dataclass(frozen=True)
class Suggestion:
    items: list[int]  # the most worthwhile first
    figures: GaugeFigures
    errors: list[float]  # held-out NMAE after 1, 2, … of them; empty if the data is too thin
    n_test_raters: int


@dataclass(frozen=True)
class BackTest:
    n_test_raters: int
    draft: Estimate  # NMAE
    active: Estimate
    difference: Estimate  # draft − active, paired by rater


class GaugeTrials:
    """One model of the training raters, fitted when first needed, and the others to try sets on."""

    def __init__(self, ratings: Ratings, features: ItemFeatures = NO_FEATURES) -> None:
        self._train, self._test = split_raters(ratings)
        self._features = features

    @cached_property
    def _model(self) -> AdaptiveEigentaste:
        return taste_model([], self._features).fit(self._train)

    def suggest(
        self,
        size: int = GAUGE_SIZE,
        pinned: Sequence[int] = (),
        excluded: Sequence[int] = (),
        lean: float = BALANCED,
    ) -> Suggestion:
        chosen = pick_gauge(self._model, size, lean, pinned, excluded)
        figures, task = gauge_figures(self._model, chosen), _common_task(self._test, chosen)
        if task.hidden.n_raters < MIN_TEST_RATERS:
            return Suggestion(chosen, figures, [], task.hidden.n_raters)
        errors = [float(self._nmae(task, chosen[: count + 1]).mean()) for count in range(size)]
        return Suggestion(chosen, figures, errors, task.hidden.n_raters)

    def back_test(self, draft: list[int], active: list[int]) -> BackTest | None:
        """On held-out raters who rated both sets, and on items in neither. None if too few."""
        task = _common_task(self._test, sorted({*draft, *active}))
        if task.hidden.n_raters < MIN_TEST_RATERS:
            return None
        new, old = self._nmae(task, draft), self._nmae(task, active)
        return BackTest(len(new), Estimate.of(new), Estimate.of(old), Estimate.of(new - old))

    def _nmae(self, task: Task, seen: Sequence[int]) -> Array:
        """For each rater, when the model sees only their ratings of these items."""
        visible = task.visible.where(np.isin(task.visible.items, seen))
        return Errors.of(self._model, Task(visible, task.hidden)).absolute / task.hidden.width


def _common_task(test: Ratings, items: Sequence[int]) -> Task:
    task = gauge_task(test, items)
    return task.take(task.hidden.counts > 0)
