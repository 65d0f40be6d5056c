"""How a training's algorithms learn from its copy of the ratings."""

import operator
from typing import Any

from jester.core.errors import UserError
from jester.ratings.scan import no_ratings
from jester.training.bundle import Bundle
from jester.training.copying import (
    MIN_HELD_OUT,
    Census,
    Plan,
    Scratch,
    rater_ids_of,
    read_chunks,
    record_on,
)
from jester.training.models import DEFAULT_ALGORITHM, Training
from recommender import Algorithm, Popularity, create

IN_MEMORY_RATINGS = 5_000_000  # algorithms that cannot stream learn from a sample of this size
NEW_GAUGE_RATERS = 100


def make_draft(training: Training, plan: Plan, census: Census) -> Bundle:
    # A new gauge set takes over the map only once enough raters have completed it.
    new, old = census.completions
    choice = 0 if new >= min(old, NEW_GAUGE_RATERS) else 1
    enough = census.held_out.n_raters >= MIN_HELD_OUT
    record_on(
        training,
        gauge_set_id=plan.gauge_set_ids[choice],
        first_held_out=int(rater_ids_of(census.held_out)[0]) if enough else None,
        n_jokes=len(plan.joke_ids),
        n_raters=census.n_raters,
        n_ratings=census.n_ratings,
    )

    def build(algorithm: str, options: dict[str, Any]) -> Any:
        gauge = plan.gauges[choice] or None
        try:
            return create(algorithm, options, gauge=gauge, self_selected=False, **plan.features)
        except ValueError as error:
            raise UserError(str(error)) from None

    draft = Bundle(
        build(**training.recipe),
        Popularity(),
        None if training.algorithm == DEFAULT_ALGORITHM else build(DEFAULT_ALGORITHM, {}),
        build(**training.experiment.recipe) if training.experiment else None,
    )
    for member in draft.members():
        member.begin(no_ratings(plan.joke_ids))
    return draft


def count_rounds(draft: Bundle) -> int:
    return max(len(member.stages()) for member in draft.members())


def _learners(draft: Bundle, round_: int) -> list[Algorithm]:
    return [member for member in draft.members() if round_ < len(member.stages())]


def summarise(
    training: Training, plan: Plan, draft: Bundle, round_: int, share: slice, scratch: Scratch
) -> tuple[Any, ...]:
    """One summary of these ranges for each algorithm that is still learning."""
    summaries = []
    for learner in _learners(draft, round_):
        stage = learner.stages()[round_]
        if not learner.streams:
            stage = stage._replace(share=IN_MEMORY_RATINGS / max(training.n_ratings, 1))
        summaries.append(stage.total(read_chunks(training, plan, share, scratch, stage)))
    return tuple(summaries)


def add_summaries(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(map(operator.add, first, second))


def learn(draft: Bundle, round_: int, summaries: tuple[Any, ...]) -> None:
    for learner, summary in zip(_learners(draft, round_), summaries, strict=True):
        learner.stages()[round_].learn(summary)
