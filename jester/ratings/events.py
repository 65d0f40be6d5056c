"""A rater's answers, as a log: adding to it, and reading it back."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import IntegrityError
from django.db.models import Q

from jester.core.errors import TooLargeError, UserError
from jester.core.group_commit import GroupedInsert
from jester.ratings.models import SCALE, STEPS, Action, Answer

MAX_ANSWERS = 50_000  # by one rater


class Event(NamedTuple):
    """A row of `Answer`, which explains the fields. The rating path has no time for a model."""

    rater_id: int
    number: int
    joke_id: int
    action: int
    value: int | None
    answered: int
    time: int
    reason: int
    probability: int | None = None
    response_ms: int | None = None
    predicted: int | None = None
    baseline: int | None = None
    training: int | None = None
    side: int | None = None
    undoes: int | None = None
    screen: int | None = None
    tap: int | None = None
    next_joke: int | None = None
    next_reason: int | None = None
    next_probability: int | None = None


APPEND = GroupedInsert("ratings_answer", Event._fields)


def hundredths(value: float) -> int:
    if not SCALE[0] <= value <= SCALE[1]:  # NaN fails too
        raise UserError(f"A rating is a number from {SCALE[0]:g} to {SCALE[1]:g}.")
    return round(value * STEPS)


def append(event: Event) -> bool:
    """Durable once this returns. False if its number is taken, or its rater or joke is gone."""
    if event.number > MAX_ANSWERS:
        raise TooLargeError(f"One rater can give at most {MAX_ANSWERS:,} answers.")
    try:
        APPEND.store(event)
    except IntegrityError:
        return False
    return True


def events_of(rater_id: int | None, joke_id: int | None = None) -> list[Event]:
    """In order: all of a rater's, or those that answered or offered one joke."""
    rows = Answer.objects.filter(rater=rater_id or 0).order_by("number")
    if joke_id is not None:
        rows = rows.filter(Q(joke=joke_id) | Q(next_joke=joke_id))
    return [Event(*row) for row in rows.values_list(*Event._fields)]


def in_force(events: Sequence[Event]) -> list[Event]:
    """Without the undos, and what they took back."""
    undone = {event.undoes for event in events}
    return [event for event in events if event.action != Action.UNDO and event.number not in undone]
