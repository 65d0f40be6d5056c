"""Running the algorithms and protocols that `evaluate` was asked for."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from jester.core.errors import UserError
from jester.core.jobs import Progress
from jester.research.datasets import Dataset
from recommender import Algorithm, algorithms, create
from recommender.custom import load_class
from recommender.evaluation import protocols
from recommender.evaluation.comparison import Result, evaluate, evaluate_replay
from recommender.evaluation.replay import Replay

USUAL = ["Popularity", "Eigentaste", "SVD", "AdaptiveEigentaste"]
REPLAYS = ["whole", "young"]


def results_of(data: Dataset, options: dict[str, Any], progress: Progress) -> dict[str, Result]:
    labels = options["algorithm"] or USUAL
    models = {
        label: _build_model(label, data, data.gauge)
        for label in (algorithms() if "all" in labels else labels)
    }
    usual = ["whole", *protocols.RATER_PROTOCOLS] if data.gauge else ["kfold"]
    chosen = options["protocol"] or usual
    splits = _splits(data, chosen, options["folds"])
    results = {}
    for done, (label, model) in enumerate(models.items()):
        progress(f"Evaluating {label}", done / len(models))
        result = evaluate(model, splits, options["top"])
        named_gauge = data.gauge if options["gauge"] else None
        replay = Replay(partial(_build_model, label, data), data.features, named_gauge)
        replayed = {
            name: evaluate_replay(replay, name, data.ratings, options["folds"] or 1)
            for name in REPLAYS
            if name in chosen
        }
        results[label] = replace(result, metrics=replayed | result.metrics)
    return results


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


def _splits(data: Dataset, chosen: list[str], folds: int | None) -> list[protocols.Split]:
    by_rater = [name for name in chosen if name in protocols.RATER_PROTOCOLS]
    if not data.gauge and {"gauge", "visit"} & set(chosen):
        raise UserError("The gauge and visit protocols need a gauge set. Name one with --gauge.")
    least = 2 if "kfold" in chosen else 1
    most = 20 if chosen == ["kfold"] else protocols.FOLDS
    if folds is not None and not least <= folds <= most:
        raise UserError(f"--folds must be from {least} to {most} for these protocols.")
    splits = list(protocols.rater_splits(data.ratings, data.gauge, by_rater, folds or 1))
    if "kfold" in chosen:
        splits += protocols.rating_splits(data.ratings, folds or protocols.FOLDS)
    return [split for split in splits if split.tasks]
