"""What a visitor is told once they have answered, and never before."""

from typing import NamedTuple

from jester.core.tags import signed
from jester.ratings import events
from jester.ratings.events import Event
from jester.ratings.models import STEPS, Action, Reason
from jester.ratings.visitors import Visitor
from jester.serving.answer_rules import AnswerRequest, Unchanged
from jester.serving.answering import Outcome
from jester.training.snapshot import Snapshot

PLAIN_REASONS: dict[int, str] = {
    Reason.GAUGE: "Everyone starts with that one: it helps to place you.",
    Reason.EXPLORE: "A wild card: we wanted to learn more about that one.",
}


class Feedback(NamedTuple):
    verdict: str
    why: str = ""
    undo: dict[str, int | str] | None = None  # the fields and the label of a button that undoes it


def feedback(snapshot: Snapshot, asked: AnswerRequest, outcome: Outcome) -> Feedback:
    if isinstance(outcome.result, Event):
        return _of_event(snapshot, outcome.result, outcome.because_of)
    value = outcome.visitor.answers.get(asked.joke_id)
    stands = "You have no rating of it." if value is None else f"Your {_said(value)} stands."
    if outcome.result == Unchanged.OVERTAKEN:
        return Feedback("You have answered that joke again since, so nothing was changed.", stands)
    nothing = {
        Action.RATE: "You had said that already.",
        Action.SKIP: "You had answered that joke already.",
        Action.REMOVE: "There was no such rating to remove.",
        Action.UNDO: "There was nothing left to undo.",
    }
    return Feedback(nothing[asked.action], stands)


def stored_feedback(snapshot: Snapshot, visitor: Visitor, number: str) -> Feedback | None:
    """For the page that follows a form: on the answer of this number, while it is the latest."""
    if number != str(len(visitor.answered_jokes)) or not visitor.answered_jokes:
        return None
    joke_id = visitor.answered_jokes[-1]
    before = {joke: value for joke, value in visitor.answers.items() if joke != joke_id}
    because_of = snapshot.model_for(visitor.rater_id).forecast(before, joke_id).because_of
    return _of_event(snapshot, events.events_of(visitor.rater_id, joke_id)[-1], because_of)


def _of_event(snapshot: Snapshot, event: Event, because_of: int | None) -> Feedback:
    def undo(label: str) -> dict[str, int | str]:
        return {"joke": event.joke_id, "undoes": event.number, "label": label}

    if event.action == Action.SKIP:
        return Feedback("Skipped.", undo=undo("Undo skip"))
    if event.action == Action.RATE:
        verdict = f"Last joke: you said {_said(event.value)}"
        if event.predicted is not None:
            verdict += f", we predicted {_said(event.predicted)}"
        return Feedback(
            verdict, _why(snapshot, event, because_of), undo(f"Undo {_said(event.value)}")
        )

    history = events.events_of(event.rater_id, event.joke_id)
    *_, before = (e for e in history if e.joke_id == event.joke_id and e.number < event.number)
    joke = snapshot.catalogue.jokes.get(event.joke_id)
    which = f"“{joke.opening}”" if joke and not joke.adult else ""
    old = _said(before.value)
    new = _said(event.value)
    if event.action == Action.CHANGE:
        return Feedback(f"Changed your {old} to {new}.", which, undo("Undo change"))
    if event.action == Action.REMOVE:
        return Feedback(f"Removed your {old}.", which, undo("Undo removal"))
    if event.value is None:
        return Feedback(f"Took back your {old}.", which)
    return Feedback(f"Your rating is {new} again.", which)


def _why(snapshot: Snapshot, event: Event, because_of: int | None) -> str:
    if event.reason != Reason.RECOMMENDED:
        return PLAIN_REASONS.get(event.reason, "")
    if because_of:
        return f"We picked it because you liked “{snapshot.catalogue.jokes[because_of].opening}”"
    return snapshot.model_for(event.rater_id).algorithm.why


def _said(value: int | None) -> str:
    return "skip" if value is None else signed(value / STEPS)
