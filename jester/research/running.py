"""Comparing algorithms on a dataset, for the command and for a group's page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from jester.core.errors import UserError
from jester.core.jobs import Progress, no_progress
from jester.research import tables
from jester.research.datasets import Dataset
from recommender import Algorithm, algorithms, create
from recommender.custom import load_class
from recommender.evaluation.comparison import Result, evaluate, evaluate_replay
from recommender.evaluation.protocols import (
    FOLDS,
    RATER_PROTOCOLS,
    Split,
    rater_splits,
    rating_splits,
)
from recommender.evaluation.replay import Replay

USUAL = ("Popularity", "Eigentaste", "SVD", "AdaptiveEigentaste")
REPLAYS = ["whole", "young"]
FEW = 500  # raters, under which a fifth of them is too few to test on


@dataclass(frozen=True)
class Evaluation:
    data: Dataset
    labels: Sequence[str] = USUAL
    protocols: Sequence[str] = ()  # none stands for those that suit the data
    asked_folds: int | None = None
    top: int = 10
    keeps_gauge: bool = False  # in replays too, where a site would pick its own

    @property
    def _has_few_raters(self) -> bool:
        return self.data.ratings.n_raters < FEW

    @property
    def folds(self) -> int | None:
        is_unsaid = self.asked_folds is None
        return FOLDS if is_unsaid and self._has_few_raters else self.asked_folds

    def run(self, progress: Progress = no_progress) -> dict[str, Result]:
        if not 1 <= self.top <= 1000:
            raise UserError("--top must be from 1 to 1000.")
        try:
            return self._results(progress)
        except ValueError as error:  # the library's word on a wrong option
            raise UserError(str(error)) from error

    def _results(self, progress: Progress) -> dict[str, Result]:
        data, labels = self.data, algorithms() if "all" in self.labels else self.labels
        models = {label: _build_model(label, data, data.gauge) for label in labels}
        chosen = list(self.protocols or (["whole", *RATER_PROTOCOLS] if data.gauge else ["kfold"]))
        splits, results = _splits(data, chosen, self.folds), {}
        for done, (label, model) in enumerate(models.items()):
            progress(f"Evaluating {label}", done / len(models))
            result = evaluate(model, splits, self.top)
            gauge = data.gauge if self.keeps_gauge else None
            replay = Replay(partial(_build_model, label, data), data.features, gauge)
            replayed = {
                name: evaluate_replay(replay, name, data.ratings, self.folds or 1)
                for name in REPLAYS
                if name in chosen
            }
            results[label] = replace(result, metrics=replayed | result.metrics)
        return results

    def with_notes(self, text: str) -> str:
        """The tables, with the data's size above them and, if the raters are few, a caution."""
        parts = [repr(self.data.ratings).strip("<>"), text]
        if self._has_few_raters:
            parts.append(tables.what_few_can_show(self.data.ratings.n_raters, self.folds or FOLDS))
        return "\n\n".join(parts)


def _build_model(label: str, data: Dataset, gauge: list[int]) -> Algorithm:
    file, mark, rest = label.rpartition(".py:")
    name, _, settings = rest.partition(":")
    if file:
        load_class(f"{file}{mark}{name}")
    chosen = {}
    for setting in filter(None, settings.split(",")):
        option, _, text = setting.strip().partition("=")
        try:
            chosen[option] = json.loads(text)
        except ValueError:  # words need no quotes
            chosen[option] = text
    about = {**data.features._asdict(), "self_selected": data.self_selected}
    return create(name, chosen, gauge=gauge or None, **about)


def _splits(data: Dataset, chosen: list[str], folds: int | None) -> list[Split]:
    by_rater = [name for name in chosen if name in RATER_PROTOCOLS]
    if not data.gauge and {"gauge", "visit"} & set(chosen):
        raise UserError("The gauge and visit protocols need a gauge set. Name one with --gauge.")
    least = 2 if "kfold" in chosen else 1
    most = 20 if chosen == ["kfold"] else FOLDS
    if folds is not None and not least <= folds <= most:
        raise UserError(f"--folds must be from {least} to {most} for these protocols.")
    splits = list(rater_splits(data.ratings, data.gauge, by_rater, folds or 1))
    if "kfold" in chosen:
        splits += rating_splits(data.ratings, folds or FOLDS)
    return [split for split in splits if split.tasks]
