"""Running an algorithm through splits, and summing up how it did."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from recommender.algorithm import Algorithm
from recommender.arrays import Array
from recommender.evaluation.metrics import (
    Errors,
    Estimate,
    ranking_outcomes,
    top_lists,
    visit_scores,
)
from recommender.evaluation.protocols import Split, Task, split_raters
from recommender.evaluation.replay import Replay
from recommender.ratings import Ratings


@dataclass(frozen=True)
class Result:
    metrics: dict[str, dict[str, Estimate]]  # by protocol, then by metric
    fit_seconds: float | None
    serve_milliseconds: float | None  # to find one rater's top N


class Outcomes:
    """One protocol's per-rater outcomes, gathered over the folds."""

    def __init__(self) -> None:
        self.per_rater: defaultdict[str, list[Array]] = defaultdict(list)
        self.errors = Errors(np.zeros(0), np.zeros(0), np.zeros(0))
        self.coverages: list[float] = []
        self.serve_seconds: list[float] = []

    def visit(self, model: Algorithm, task: Task) -> None:
        self.per_rater["score"].append(visit_scores(model, task))

    def predict_and_rank(self, model: Algorithm, task: Task, n: int) -> None:
        task = task.take(task.hidden.counts > 0)
        if task.hidden.n_raters == 0:
            return
        errors = Errors.of(model, task)
        self.errors += errors
        self.per_rater["mae"].append(errors.absolute)
        self.per_rater["nmae"].append(errors.absolute / task.hidden.width)
        started = perf_counter()
        lists = top_lists(model, task, n)
        self.serve_seconds.append((perf_counter() - started) / len(lists))
        self.coverages.append(np.unique(np.concatenate(lists)).size / model.n_items_)
        for name, values in ranking_outcomes(lists, task, n).items():
            self.per_rater[name].append(values)

    def estimates(self) -> dict[str, Estimate]:
        pooled = {name: np.concatenate(parts) for name, parts in self.per_rater.items()}
        estimates = {name: Estimate.of(values) for name, values in pooled.items() if len(values)}
        if self.coverages:
            estimates["rmse"] = self.errors.rmse()
            estimates["coverage"] = Estimate(float(np.mean(self.coverages)), None, None)
        return estimates


def evaluate(
    model: Algorithm,
    splits: Iterable[Split],
    n: int = 10,
) -> Result:
    """Fit on each split and judge on its tasks. A protocol with no test raters has no metrics."""
    outcomes: defaultdict[str, Outcomes] = defaultdict(Outcomes)
    fit_seconds = []
    for split in splits:
        started = perf_counter()
        model.fit(split.train)
        fit_seconds.append(perf_counter() - started)
        for protocol, task in split.tasks.items():
            if protocol == "visit":
                outcomes[protocol].visit(model, task)
            else:
                outcomes[protocol].predict_and_rank(model, task, n)
    serve_seconds = [seconds for each in outcomes.values() for seconds in each.serve_seconds]
    return Result(
        {protocol: each.estimates() for protocol, each in outcomes.items()},
        float(np.median(fit_seconds)) if fit_seconds else None,
        1000 * float(np.mean(serve_seconds)) if serve_seconds else None,
    )


def evaluate_replay(
    replay: Replay, protocol: str, ratings: Ratings, folds: int = 1
) -> dict[str, Estimate]:
    """Judge every item served: in a "whole" visit to a trained site, or on a "young" one."""
    outcomes = defaultdict(list)
    for fold in range(folds):
        train, test = split_raters(ratings, fold)
        scores = (
            replay.whole_visits(train, test) if protocol == "whole" else replay.young_site(test)
        )
        for name, values in scores.items():
            outcomes[name].append(values)
    return {name: Estimate.of(np.concatenate(parts)) for name, parts in outcomes.items()}
