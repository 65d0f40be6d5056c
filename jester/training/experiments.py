"""Live comparisons of two algorithms."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import F
from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import UserError
from jester.core.models import Site
from jester.ratings.models import LEFT_OUT, SERVED, microseconds
from jester.ratings.scan import rater_ranges, scan
from jester.training import switching
from jester.training.models import Ending, Experiment, Policy
from jester.training.schedule import request_training
from jester.training.snapshot import side_of
from recommender.arrays import Array
from recommender.evaluation.metrics import Estimate
from recommender.evaluation.sequential import MIN_PER_SIDE, difference_at_any_look


def why_not_start() -> str:
    policy = Policy.load()
    if Experiment.current():
        return "Another comparison is running. End it first."
    if policy.pinned:
        return "A rollback is in force. Release it first."
    if policy.serving and policy.serving.recipe != policy.recipe:
        return "The algorithm in the recommender settings is not the one serving yet."
    return ""


@writing()
def start(experiment: Experiment) -> None:
    if problem := why_not_start():
        raise UserError(problem)
    experiment.incumbent = Policy.load().recipe_label[:500]
    experiment.save()
    request_training()
    Site.note_data_change()


@writing()
def adopt_challenger(experiment: Experiment) -> None:
    switching.end_experiment(experiment, Ending.ADOPTED)
    Policy.change(**experiment.recipe, pinned=False, adopting=True)
    request_training()


def measure_all() -> None:
    """Those that are running, or that have ended since they were last measured."""
    for experiment in Experiment.objects.exclude(running=False, measured_at__gte=F("ended_at")):
        began, results = timezone.now(), _measure(experiment)
        with writing():
            Experiment.objects.filter(pk=experiment.pk).update(results=results, measured_at=began)


def _measure(experiment: Experiment) -> dict[str, Any]:
    """Both sides' outcomes. Raters are the sample, since one rater's ratings go together."""
    sides, enjoyment, jokes_rated = _outcomes(experiment)
    results = {
        "enjoyment": _compare(enjoyment[~np.isnan(enjoyment)], sides[~np.isnan(enjoyment)]),
        "jokes_rated": _compare(jokes_rated, sides),
    }
    difference = results["enjoyment"]["difference"]
    clear = difference is not None and Estimate(**difference).excludes_zero
    winner = ("challenger" if difference["value"] > 0 else "incumbent") if clear else None
    return {
        **results,
        "enough": min(results["enjoyment"]["raters"]) >= MIN_PER_SIDE,
        "winner": winner,
    }


def _outcomes(experiment: Experiment) -> Array:
    """Three rows: each rater's side, mean rating of the jokes served, and number of ratings."""
    columns = [np.zeros((3, 0))]
    if experiment.first_rater is not None:
        for span in rater_ranges(experiment.first_rater - 1, experiment.last_rater):
            part = scan(
                span, until=microseconds(experiment.ended_at) if experiment.ended_at else None
            )
            visitors = part.ratings.where(part.times > 0).counts > 0  # as opposed to imported
            served = part.ratings.where(np.isin(part.reasons, SERVED))
            enjoyment = served.rater_means(served.values, np.nan)
            outcomes = np.array([side_of(part.rater_ids), enjoyment, part.ratings.counts])
            columns.append(outcomes[:, visitors & ~np.isin(part.standings(), LEFT_OUT)])
    return np.hstack(columns)


def _compare(outcomes: Array, sides: Array) -> dict[str, Any]:
    incumbent, challenger = outcomes[sides == 0], outcomes[sides == 1]
    both = len(incumbent) and len(challenger)
    return {
        "raters": [len(incumbent), len(challenger)],
        "sides": [
            asdict(Estimate.of(side)) if len(side) else None for side in (incumbent, challenger)
        ],
        "difference": asdict(difference_at_any_look(challenger, incumbent)) if both else None,
    }
