"""Choosing a gauge set, and back-testing one against another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.eigentaste.adaptive import taste_model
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


def suggest_gauge(
    ratings: Ratings,
    size: int = GAUGE_SIZE,
    pinned: Sequence[int] = (),
    excluded: Sequence[int] = (),
    features: ItemFeatures = NO_FEATURES,
    lean: float = BALANCED,
) -> Suggestion:
    """Pick a set on the training raters, and try it on the others."""
    train, test = split_raters(ratings)
    model = taste_model([], features).fit(train)
    chosen = pick_gauge(model, size, lean, pinned, excluded)
    figures = gauge_figures(model, chosen)
    task = _common_task(test, chosen)
    if task.hidden.n_raters < MIN_TEST_RATERS:
        return Suggestion(chosen, figures, [], task.hidden.n_raters)
    curve = [Errors.of(model, _seeing(task, chosen[: count + 1])) for count in range(size)]
    errors = [float(each.absolute.mean() / ratings.width) for each in curve]
    return Suggestion(chosen, figures, errors, task.hidden.n_raters)


def back_test(
    ratings: Ratings, draft: list[int], active: list[int], features: ItemFeatures = NO_FEATURES
) -> BackTest | None:
    """Compare on held-out raters who rated both sets, and on items in neither. None if too few."""
    train, test = split_raters(ratings)
    task = _common_task(test, sorted({*draft, *active}))
    if task.hidden.n_raters < MIN_TEST_RATERS:
        return None
    new, old = (
        Errors.of(taste_model(gauge, features).fit(train), _seeing(task, gauge)).absolute
        / ratings.width
        for gauge in (draft, active)
    )
    return BackTest(len(new), Estimate.of(new), Estimate.of(old), Estimate.of(new - old))


def _common_task(test: Ratings, items: Sequence[int]) -> Task:
    task = gauge_task(test, items)
    return task.take(task.hidden.counts > 0)


def _seeing(task: Task, items: Sequence[int]) -> Task:
    return Task(task.visible.where(np.isin(task.visible.items, items)), task.hidden)
