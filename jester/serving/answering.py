"""Rating, skipping, removing and undoing, for the pages and the API alike.

Each is decided on the rater's answers so far, and stored under the next number. If another request
took that number first, it is decided again.
"""

from typing import NamedTuple

from jester.core.errors import ForbiddenError, NotFoundError
from jester.core.models import Site
from jester.ratings import events
from jester.ratings.events import Event
from jester.ratings.models import CERTAIN, SERVED, Action, Reason, microseconds
from jester.ratings.visitors import Visitor, find_by_id
from jester.serving.answer_rules import (
    AnswerRequest,
    Unchanged,
    effect_of,
    response_time,
    sent_before,
    why_unchanged,
)
from jester.serving.choosing import Offer, audience_of, gauge_of, new_offer, standing_offer
from jester.training.snapshot import Snapshot, current


class Outcome(NamedTuple):
    visitor: Visitor  # as they are now
    result: Event | Unchanged  # a request that is sent again gets the same event
    next: Offer | None
    because_of: int | None = None


def snapshot_knowing(joke_id: int) -> Snapshot:
    """Retired jokes count: one may have been on the visitor's screen when it was retired."""
    snapshot = current()
    if joke_id not in snapshot.catalogue.jokes:
        snapshot = current(poll=True)  # another process may have added it within the last second
        if joke_id not in snapshot.catalogue.jokes:
            raise NotFoundError(f"There is no joke {joke_id}.")
    return snapshot


def answer(snapshot: Snapshot, visitor: Visitor, asked: AnswerRequest) -> Outcome:
    """Store what the request changes, if anything, and choose the next joke."""
    while True:
        known = len(visitor.answered_jokes)
        if outcome := _attempt(snapshot, visitor, asked):
            return outcome
        reread = find_by_id(visitor.rater_id or 0)
        if reread is None or len(reread.answered_jokes) == known:
            raise NotFoundError("That joke or rater has just been deleted.")
        visitor = reread


def undo_of_the_latest(visitor: Visitor) -> AnswerRequest | None:
    """The latest rating, change or skip that still stands."""
    standing = {
        event.joke_id: event for event in events.in_force(events.events_of(visitor.rater_id))
    }
    latest = max((event for event in standing.values() if event.answered), default=None)
    return latest and AnswerRequest(Action.UNDO, latest.joke_id, undoes=latest.number)


def _attempt(snapshot: Snapshot, visitor: Visitor, asked: AnswerRequest) -> Outcome | None:
    is_new = asked.joke_id not in visitor.answered_jokes
    is_usual = is_new and (asked.joke_id == visitor.offer[0] or not visitor.answered_jokes)
    history = [] if is_usual else events.events_of(visitor.rater_id, asked.joke_id)
    earlier = [event for event in history if event.joke_id == asked.joke_id]
    if result := sent_before(asked, earlier) or why_unchanged(visitor, asked, earlier):
        return Outcome(visitor, result, standing_offer(snapshot, visitor))
    if visitor.study_id:
        _keep_to_the_protocol(snapshot, visitor, asked)

    now, model = microseconds(), snapshot.model_for(visitor.rater_id)
    reason, probability = _how_offered(snapshot, visitor, asked.joke_id, history)
    action, value, answered = effect_of(visitor, asked, earlier)
    visitor.note(asked.joke_id, None, answered=False)
    predicted, because_of = model.forecast(visitor.answers, asked.joke_id)
    visitor.note(asked.joke_id, value, answered)

    joke = snapshot.catalogue.jokes[asked.joke_id]
    is_taken_back = action == Action.UNDO and not answered and reason in SERVED
    if is_taken_back and joke.suits(audience_of(snapshot, visitor)):
        offer: Offer | None = Offer(joke, Reason(reason), probability or CERTAIN)
    else:
        offer = new_offer(snapshot, visitor)
    assert visitor.rater_id is not None
    event = Event(
        rater_id=visitor.rater_id,
        number=len(visitor.answered_jokes) + 1,
        joke_id=asked.joke_id,
        action=action.value,
        value=value,
        answered=answered,
        time=now,
        reason=reason,
        probability=probability if action in (Action.RATE, Action.SKIP) else None,
        response_ms=response_time(visitor, asked, now),
        predicted=predicted,
        baseline=snapshot.popular_ratings.get(asked.joke_id),
        training=snapshot.served and snapshot.served.training_id,
        side=snapshot.side_for(visitor.rater_id),
        undoes=asked.undoes,
        screen=asked.screen,
        tap=asked.tap,
        next_joke=offer and offer.joke.id,
        next_reason=offer and offer.reason.value,
        next_probability=offer and offer.probability,
    )
    if not events.append(event):
        return None
    if value is None and earlier:  # a rating has gone, which leaves no newer one to be noticed
        Site.note_data_change()
    visitor.answered_jokes += (asked.joke_id,)
    return Outcome(visitor, event, offer, because_of)


def _keep_to_the_protocol(snapshot: Snapshot, visitor: Visitor, asked: AnswerRequest) -> None:
    offer = standing_offer(snapshot, visitor)
    if not (
        offer and offer.joke.id == asked.joke_id and asked.action in (Action.RATE, Action.SKIP)
    ):
        raise ForbiddenError(
            "Nothing was changed: a study takes one answer to each joke, in its own order."
        )


def _how_offered(
    snapshot: Snapshot, visitor: Visitor, joke_id: int, history: list[Event]
) -> tuple[int, int | None]:
    """Why this joke was shown, and how likely that was. The client is not asked, so cannot lie."""
    offered, reason, probability = visitor.offer
    if offered == joke_id and reason:
        return reason, probability
    for event in reversed(history):
        if event.next_joke == joke_id and event.next_reason:
            return event.next_reason, event.next_probability
        if event.probability:
            return event.reason, event.probability
    if joke_id in gauge_of(snapshot, visitor):
        return Reason.GAUGE.value, CERTAIN
    offer = standing_offer(snapshot, visitor)
    if offer and offer.joke.id == joke_id:
        return offer.reason.value, offer.probability
    return Reason.BROWSED.value, None
