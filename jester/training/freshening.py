"""Keeping a serving SVD model fresh between full trainings."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
from django.utils import timezone

from jester.core.database import writing
from jester.core.models import Site
from jester.ratings.models import SCALE, STEPS, Rater, Rating
from jester.ratings.scan import rater_ranges, scan
from jester.training.checking import checked_bytes
from jester.training.copying import is_held_out
from jester.training.models import Policy, StoredModel, Training
from jester.training.snapshot import current
from recommender import Ratings, storage
from recommender.algorithm import Updatable
from recommender.ratings import starts_of

SETTLING_TIME = timedelta(minutes=1)  # a rater is folded in once, so not at their first rating


def freshen() -> dict[str, Any]:
    """Fold up new raters, add new jokes by the incremental SVD, and store the model in place."""
    snapshot, policy = current(poll=True), Policy.load()
    served = snapshot.served
    can_update = any(each.updatable() for each in snapshot.bundle.members())
    if not (can_update and served and policy.serving) or policy.pinned:
        return {}
    bundle = storage.loads(storage.dumps(served.bundle))  # a copy: the original may be serving
    raters = jokes = 0
    for member in bundle.members():
        if model := member.updatable():
            raters += _add_raters(model, policy.serving)
            jokes += _add_jokes(model, policy.serving, snapshot.catalogue.live_ids)
    if raters or jokes:
        data = checked_bytes(bundle)
        with writing():
            unchanged = StoredModel.objects.filter(
                pk=served.training_id, stored_at=served.stored_at
            )
            unchanged.update(data=data, stored_at=timezone.now())
            Site.announce_change()
    return {"raters": raters, "jokes": jokes}


def _add_raters(model: Updatable, training: Training) -> int:
    assert model.rater_ids_ is not None and model.item_ids_ is not None
    after = int(model.rater_ids_.max(initial=training.last_rater))
    settled = Rater.objects.filter(pk__gt=after, created_at__lte=timezone.now() - SETTLING_TIME)
    before = len(model.rater_ids_)
    for span in rater_ranges(after, through=settled.last_id()):
        newcomers = scan(span).trusted(model.item_ids_)
        assert newcomers.rater_ids is not None
        model.fold_up(newcomers.take(~is_held_out(training, newcomers.rater_ids)))
    return len(model.rater_ids_) - before


def _add_jokes(model: Updatable, training: Training, live_ids: list[int]) -> int:
    assert model.rater_ids_ is not None and model.item_ids_ is not None
    unknown = np.setdiff1d(live_ids, model.item_ids_).tolist()
    rows = Rating.objects.filter(rated_at__gt=training.cutoff, joke__in=unknown).exclude(value=None)
    found = np.array(rows.values_list("rater", "joke", "value"), dtype=int).reshape(-1, 3)
    raters, jokes, values = found[np.isin(found[:, 0], model.rater_ids_)].T
    if len(raters) == 0:
        return 0
    by_id = model.rater_ids_.argsort()
    model_rows = by_id[model.rater_ids_.searchsorted(raters, sorter=by_id)]
    ratings = Ratings.from_columns(model_rows, jokes, values / STEPS, scale=SCALE)
    starts = starts_of(np.bincount(model_rows, minlength=len(by_id)))
    model.add_items(replace(ratings, starts=starts, rater_ids=model.rater_ids_))
    return ratings.n_items
