"""Scoring a new model on held-out raters, beside Popularity and the model that serves."""

from dataclasses import asdict
from typing import Any

from jester.training.bundle import Bundle
from jester.training.copying import is_held_out
from jester.training.models import Training
from recommender import Algorithm, Ratings
from recommender.arrays import Array
from recommender.evaluation.metrics import Errors, Estimate
from recommender.evaluation.protocols import Task, hiding_a_fifth

CLEARLY_WORSE = 0.03  # more error than the serving model, as a share, and beyond chance


def score(
    training: Training, bundle: Bundle, held_out: Ratings, serving: Training | None
) -> dict[str, Any]:
    """NMAE on the held-out raters: the model's, Popularity's, and that of the model serving now."""
    task = hiding_a_fifth(
        held_out, bundle.taste_model.gauge_.tolist() if training.gauge_set_id else []
    )
    if training.first_held_out is None or len(task.hidden) == 0:
        return {}
    errors = _nmae(bundle.model, task)
    scores = {
        "raters": len(errors),
        "model": asdict(Estimate.of(errors)),
        "popularity": asdict(Estimate.of(_nmae(bundle.popularity, task))),
    }
    if serving and (previous := Bundle.load(serving.pk)):
        scores |= _against(serving, previous.model, bundle.model, task)
    return scores


def _against(serving: Training, old: Algorithm, new: Algorithm, task: Task) -> dict[str, Any]:
    """Compare only on raters that the old model never saw, and jokes that it knows."""
    ids = task.hidden.rater_ids
    assert ids is not None and old.item_ids_ is not None
    task = task.take((ids > serving.last_rater) | is_held_out(serving, ids))
    task = Task(task.visible, task.hidden.over(old.item_ids_))
    if len(task.hidden) == 0:
        return {}
    before, after = _nmae(old, task), _nmae(new, task)
    change = Estimate.of(after - before)
    share = change.value / (float(before.mean()) or 1)
    return {
        "previous": asdict(Estimate.of(before)),
        "previous_training": serving.pk,
        "change": share,
        "clearly_worse": change.excludes_zero and share > CLEARLY_WORSE,
    }


def _nmae(model: Algorithm, task: Task) -> Array:
    aligned = Task(model.aligned(task.visible), model.aligned(task.hidden))
    return Errors.of(model, aligned).absolute / task.hidden.width
