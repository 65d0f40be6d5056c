"""What a training reads: its plan, its copy of the ratings, and the raters it holds out."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from jester.core.database import writing
from jester.core.errors import UserError
from jester.jokes.catalogue import Catalogue
from jester.ratings.changes import latest_rating_time
from jester.ratings.models import STEPS, Rater, microseconds
from jester.ratings.scan import no_ratings, rater_ranges, scan
from jester.training.models import Experiment, Policy, Training
from recommender import Ratings, storage
from recommender.algorithm import Stage
from recommender.arrays import Array
from recommender.evaluation.protocols import completed

CHUNK_RATINGS = 400_000
# The newest raters whose ids end in 0 are kept back, to check the model on.
HELD_OUT_EVERY, MIN_HELD_OUT, MAX_HELD_OUT = 10, 10, 500


class Scratch(Protocol):
    def add(self, key: Hashable, block: bytes) -> None: ...

    def read(self, key: Hashable) -> bytes: ...


@storage.record
class Plan:
    joke_ids: Array
    features: dict[str, list[int]]
    ranges: list[list[int]]
    # The active gauge set, then the serving model's: the id and the columns of each.
    gauge_set_ids: list[int | None]
    gauges: list[list[int]]


@storage.record
class Census:
    n_raters: int
    n_ratings: int
    completions: Array  # of each of the plan's gauges
    held_out: Ratings

    def __add__(self, other: "Census") -> "Census":
        held_out = self.held_out + other.held_out
        return Census(
            self.n_raters + other.n_raters,
            self.n_ratings + other.n_ratings,
            self.completions + other.completions,
            held_out.take(np.argsort(rater_ids_of(held_out))[-MAX_HELD_OUT:]),
        )


def rater_ids_of(ratings: Ratings) -> Array:
    assert ratings.rater_ids is not None
    return ratings.rater_ids


def make_plan(training: Training) -> Plan:
    """Fix what this training will read, so that later arrivals make no difference to it."""
    policy = Policy.load()
    record_on(
        training,
        **policy.recipe,
        experiment=Experiment.current(),
        # Ratings can seem to be from the future, if the clock has been set back.
        cutoff=max(microseconds(), latest_rating_time()),
        last_rater=Rater.objects.last_id(),
    )
    catalogue = Catalogue.load()
    if not catalogue.jokes:
        raise UserError("There are no jokes yet.")
    set_ids = [
        catalogue.active_gauge_set_id,
        policy.serving.gauge_set_id if policy.serving else None,
    ]
    return Plan(
        catalogue.ids,
        catalogue.features()._asdict(),
        [list(span) for span in rater_ranges(through=training.last_rater)],
        set_ids,
        [catalogue.columns(catalogue.gauge(set_id)) for set_id in set_ids],
    )


def record_on(training: Training, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(training, name, value)
    with writing():
        training.save(update_fields=list(fields))


def copy_ratings(training: Training, plan: Plan, share: slice, scratch: Scratch) -> Census:
    """Read these ranges from the database once. Every round then sees the same ratings."""
    census = Census(0, 0, np.zeros(len(plan.gauges), dtype=int), no_ratings(plan.joke_ids))
    for done, (first, last) in enumerate(plan.ranges[share]):
        training.report("Reading ratings", 0.5 * done / len(plan.ranges[share]))
        ratings = scan((first, last), training.cutoff).trusted(plan.joke_ids)
        values = np.rint(ratings.values * STEPS).astype(np.int16)
        compact = replace(ratings, items=ratings.items.astype(np.int16), values=values)
        scratch.add(f"ratings from {first}", storage.dumps(compact))
        completions = [completed(ratings, gauge).sum() if gauge else 0 for gauge in plan.gauges]
        held_out = ratings.take(rater_ids_of(ratings) % HELD_OUT_EVERY == 0)
        census += Census(ratings.n_raters, len(ratings), np.array(completions), held_out)
    return census


def read_chunks(
    training: Training, plan: Plan, share: slice, scratch: Scratch, stage: Stage
) -> Iterator[Ratings]:
    parts = [no_ratings(plan.joke_ids)]
    for first, _ in plan.ranges[share]:
        if sum(map(len, parts)) >= CHUNK_RATINGS:
            yield _restored(training, parts)
            del parts[1:]
        parts.append(stage.sample(storage.loads(scratch.read(f"ratings from {first}"))))
    yield _restored(training, parts)


def _restored(training: Training, parts: list[Ratings]) -> Ratings:
    ratings = Ratings.stack(parts)
    held_out = is_held_out(training, rater_ids_of(ratings))
    ratings = ratings.take(~held_out) if held_out.any() else ratings
    return replace(ratings, values=ratings.values / STEPS)


def is_held_out(training: Training, rater_ids: Array) -> Array:
    first = np.inf if training.first_held_out is None else training.first_held_out
    return np.asarray((rater_ids % HELD_OUT_EVERY == 0) & (rater_ids >= first))
