"""Rating, skipping, removing and undoing, for the pages and the API alike.

Each is decided on the rater's answers so far, and stored under the next number. If another request
took that number first, it is decided again.
"""

from enum import Enum, auto
from typing import NamedTuple

from jester.core.errors import ForbiddenError, NotFoundError
from jester.core.models import Site
from jester.ratings import events
from jester.ratings.events import Event
from jester.ratings.models import CERTAIN, SERVED, Action, Reason, microseconds
from jester.ratings.visitors import Visitor, find_by_id
from jester.serving.choosing import Offer, audience_of, gauge_of, new_offer, standing_offer
from jester.training.snapshot import Snapshot, current

MAX_MILLISECONDS = 2**31 - 1


class Wish(NamedTuple):
    """What a visitor asks for."""

    action: Action  # RATE stands for CHANGE too
    joke_id: int
    value: int | None = None
    undoes: int | None = None
    response_ms: int | None = None
    # From a page's script, which sends a wish again until it hears back.
    screen: int | None = None
    tap: int | None = None
    seen: int = 0  # how many answers the page knew of
    waited_ms: int = 0  # on the device, for a connection


class Unchanged(Enum):
    ALREADY_SO = auto()
    OVERTAKEN = auto()  # the joke has been answered again since


class Outcome(NamedTuple):
    visitor: Visitor  # as they are now
    result: Event | Unchanged  # a wish that is sent again gets the same event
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


def answer(snapshot: Snapshot, visitor: Visitor, wish: Wish) -> Outcome:
    """Store what the wish changes, if anything, and choose the next joke."""
    while True:
        known = len(visitor.answered_jokes)
        if outcome := _attempt(snapshot, visitor, wish):
            return outcome
        reread = find_by_id(visitor.rater_id or 0)
        if reread is None or len(reread.answered_jokes) == known:
            raise NotFoundError("That joke or rater has just been deleted.")
        visitor = reread


def wish_to_undo_the_latest(visitor: Visitor) -> Wish | None:
    """The latest rating, change or skip that still stands."""
    standing = {
        event.joke_id: event for event in events.in_force(events.events_of(visitor.rater_id))
    }
    latest = max((event for event in standing.values() if event.answered), default=None)
    return latest and Wish(Action.UNDO, latest.joke_id, undoes=latest.number)


def _attempt(snapshot: Snapshot, visitor: Visitor, wish: Wish) -> Outcome | None:
    is_new = wish.joke_id not in visitor.answered_jokes
    is_usual = is_new and (wish.joke_id == visitor.offer[0] or not visitor.answered_jokes)
    history = [] if is_usual else events.events_of(visitor.rater_id, wish.joke_id)
    earlier = [event for event in history if event.joke_id == wish.joke_id]
    if result := _sent_before(wish, earlier) or _why_unchanged(visitor, wish, earlier):
        return Outcome(visitor, result, standing_offer(snapshot, visitor))
    if visitor.study_id:
        _keep_to_the_protocol(snapshot, visitor, wish)

    now, model = microseconds(), snapshot.model_for(visitor.rater_id)
    reason, probability = _how_offered(snapshot, visitor, wish.joke_id, history)
    action, value, answered = _effect(visitor, wish, earlier)
    visitor.note(wish.joke_id, None, answered=False)
    predicted, because_of = model.forecast(visitor.answers, wish.joke_id)
    visitor.note(wish.joke_id, value, answered)

    joke = snapshot.catalogue.jokes[wish.joke_id]
    is_taken_back = action == Action.UNDO and not answered and reason in SERVED
    if is_taken_back and joke.suits(audience_of(snapshot, visitor)):
        offer: Offer | None = Offer(joke, Reason(reason), probability or CERTAIN)
    else:
        offer = new_offer(snapshot, visitor)
    assert visitor.rater_id is not None
    event = Event(
        rater_id=visitor.rater_id,
        number=len(visitor.answered_jokes) + 1,
        joke_id=wish.joke_id,
        action=action.value,
        value=value,
        answered=answered,
        time=now,
        reason=reason,
        probability=probability if action in (Action.RATE, Action.SKIP) else None,
        response_ms=_response_ms(visitor, wish, now),
        predicted=predicted,
        baseline=snapshot.popular_ratings.get(wish.joke_id),
        training=snapshot.served and snapshot.served.training_id,
        side=snapshot.side_for(visitor.rater_id),
        undoes=wish.undoes,
        screen=wish.screen,
        tap=wish.tap,
        next_joke=offer and offer.joke.id,
        next_reason=offer and offer.reason.value,
        next_probability=offer and offer.probability,
    )
    if not events.append(event):
        return None
    if value is None and earlier:  # a rating has gone, which leaves no newer one to be noticed
        Site.note_data_change()
    visitor.answered_jokes += (wish.joke_id,)
    return Outcome(visitor, event, offer, because_of)


def _keep_to_the_protocol(snapshot: Snapshot, visitor: Visitor, wish: Wish) -> None:
    offer = standing_offer(snapshot, visitor)
    if not (offer and offer.joke.id == wish.joke_id and wish.action in (Action.RATE, Action.SKIP)):
        raise ForbiddenError(
            "Nothing was changed: a study takes one answer to each joke, in its own order."
        )


def _sent_before(wish: Wish, earlier: list[Event]) -> Event | Unchanged | None:
    """Whether it has been stored already, or was held up until something newer had been."""
    tapped_at = microseconds() - 1000 * wish.waited_ms
    for event in reversed(earlier):
        if wish.screen is not None and event.screen == wish.screen:
            if event.tap == wish.tap:
                return event
            if (event.tap or 0) > (wish.tap or 0):
                return Unchanged.OVERTAKEN
        elif wish.waited_ms and event.number > wish.seen and event.time > tapped_at:
            return Unchanged.OVERTAKEN
    return None


def _why_unchanged(visitor: Visitor, wish: Wish, earlier: list[Event]) -> Unchanged | None:
    is_answered = wish.joke_id in visitor.answers
    if wish.action == Action.UNDO:
        numbers = [event.number for event in events.in_force(earlier)]
        if wish.undoes not in numbers:
            return Unchanged.ALREADY_SO
        return None if wish.undoes == numbers[-1] else Unchanged.OVERTAKEN
    already_so = {
        Action.RATE: visitor.answers.get(wish.joke_id) == wish.value,
        Action.SKIP: is_answered,  # so a skip never replaces a rating
        Action.REMOVE: not is_answered,
    }
    return Unchanged.ALREADY_SO if already_so[wish.action] else None


def _effect(visitor: Visitor, wish: Wish, earlier: list[Event]) -> tuple[Action, int | None, int]:
    """The action to store, the rating that it leaves, and whether the joke is then answered."""
    if wish.action == Action.UNDO:
        *before, _ = events.in_force(earlier)
        return (
            (Action.UNDO, before[-1].value, before[-1].answered)
            if before
            else (Action.UNDO, None, 0)
        )
    if wish.action == Action.RATE and visitor.answers.get(wish.joke_id) is not None:
        return Action.CHANGE, wish.value, 1
    return wish.action, wish.value, int(wish.action != Action.REMOVE)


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


def _response_ms(visitor: Visitor, wish: Wish, now: int) -> int | None:
    """The client's own measure, or else the time since this joke was offered."""
    if wish.response_ms is not None or wish.joke_id != visitor.offer[0] or not visitor.last_time:
        return wish.response_ms
    since_offered = (now - visitor.last_time) // 1000
    return since_offered if 0 <= since_offered <= MAX_MILLISECONDS else None
