"""What a visitor's request changes, given their earlier answers to that joke."""

from enum import Enum, auto
from typing import NamedTuple

from jester.ratings import events
from jester.ratings.events import Event
from jester.ratings.models import Action, microseconds
from jester.ratings.visitors import Visitor

MAX_MILLISECONDS = 2**31 - 1


class AnswerRequest(NamedTuple):
    """What a visitor asks for."""

    action: Action  # RATE stands for CHANGE too
    joke_id: int
    value: int | None = None
    undoes: int | None = None
    response_ms: int | None = None
    # From a page's script, which sends a request again until it hears back.
    screen: int | None = None
    tap: int | None = None
    seen: int = 0  # how many answers the page knew of
    waited_ms: int = 0  # on the device, for a connection


class Unchanged(Enum):
    ALREADY_SO = auto()
    OVERTAKEN = auto()  # the joke has been answered again since


def sent_before(asked: AnswerRequest, earlier: list[Event]) -> Event | Unchanged | None:
    """Whether it has been stored already, or was held up until something newer had been."""
    tapped_at = microseconds() - 1000 * asked.waited_ms
    for event in reversed(earlier):
        if asked.screen is not None and event.screen == asked.screen:
            if event.tap == asked.tap:
                return event
            if (event.tap or 0) > (asked.tap or 0):
                return Unchanged.OVERTAKEN
        elif asked.waited_ms and event.number > asked.seen and event.time > tapped_at:
            return Unchanged.OVERTAKEN
    return None


def why_unchanged(visitor: Visitor, asked: AnswerRequest, earlier: list[Event]) -> Unchanged | None:
    is_answered = asked.joke_id in visitor.answers
    if asked.action == Action.UNDO:
        numbers = [event.number for event in events.in_force(earlier)]
        if asked.undoes not in numbers:
            return Unchanged.ALREADY_SO
        return None if asked.undoes == numbers[-1] else Unchanged.OVERTAKEN
    already_so = {
        Action.RATE: visitor.answers.get(asked.joke_id) == asked.value,
        Action.SKIP: is_answered,  # so a skip never replaces a rating
        Action.REMOVE: not is_answered,
    }
    return Unchanged.ALREADY_SO if already_so[asked.action] else None


def effect_of(
    visitor: Visitor, asked: AnswerRequest, earlier: list[Event]
) -> tuple[Action, int | None, int]:
    """The action to store, the rating that it leaves, and whether the joke is then answered."""
    if asked.action == Action.UNDO:
        *before, _ = events.in_force(earlier)
        if not before:
            return Action.UNDO, None, 0
        return Action.UNDO, before[-1].value, before[-1].answered
    if asked.action == Action.RATE and visitor.answers.get(asked.joke_id) is not None:
        return Action.CHANGE, asked.value, 1
    return asked.action, asked.value, int(asked.action != Action.REMOVE)


def response_time(visitor: Visitor, asked: AnswerRequest, now: int) -> int | None:
    """The client's own measure, or else the time since this joke was offered."""
    if asked.response_ms is not None or asked.joke_id != visitor.offer[0] or not visitor.last_time:
        return asked.response_ms
    since_offered = (now - visitor.last_time) // 1000
    return since_offered if 0 <= since_offered <= MAX_MILLISECONDS else None
