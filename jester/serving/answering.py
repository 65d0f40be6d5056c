"""Rating, skipping and undoing, for the pages and the API alike."""

from typing import NamedTuple

from jester.core.errors import NotFoundError
from jester.jokes.models import Status
from jester.ratings.models import CERTAIN, Reason
from jester.ratings.visitors import Answer, Visitor, remove_answer, store_answer
from jester.serving.choosing import Offer, new_offer, standing_offer
from jester.training.snapshot import Snapshot, current


class Outcome(NamedTuple):
    answer: Answer
    because_of: int | None
    next: Offer | None


def snapshot_knowing(joke_id: int) -> Snapshot:
    """Retired jokes count: one may have been on the visitor's screen when it was retired."""
    snapshot = current()
    if joke_id not in snapshot.catalogue.jokes:
        snapshot = current(poll=True)  # another process may have added it within the last second
        if joke_id not in snapshot.catalogue.jokes:
            raise NotFoundError(f"There is no joke {joke_id}.")
    return snapshot


def answer(snapshot: Snapshot, visitor: Visitor, joke_id: int, value: int | None) -> Outcome:
    """Store a rating in hundredths, or with None a skip, and choose the next joke."""
    is_repeat = joke_id in visitor.answers and value in (None, visitor.answers[joke_id])
    standing = standing_offer(snapshot, visitor) if is_repeat else None
    earlier = visitor.answers.pop(joke_id, None)
    reason, probability = _how_offered(snapshot, visitor, joke_id)
    predicted, because_of = snapshot.model_for(visitor.rater_id).forecast(visitor.answers, joke_id)
    baseline = snapshot.popular_ratings.get(joke_id)
    visitor.answers[joke_id] = earlier if value is None else value
    offer = standing if is_repeat else new_offer(snapshot, visitor)
    offered = (offer.joke.id, offer.reason.value, offer.probability) if offer else ()
    given = Answer(value, reason, probability, predicted, baseline, *offered)
    store_answer(visitor, joke_id, given)
    return Outcome(given, because_of, offer)


def _how_offered(snapshot: Snapshot, visitor: Visitor, joke_id: int) -> tuple[int, int | None]:
    """Why this joke was shown, and how likely that was. The client is not asked, so cannot lie."""
    if joke_id in visitor.offers:
        return visitor.offers[joke_id]
    if joke_id in snapshot.catalogue.gauge(visitor.gauge_set_id):
        return Reason.GAUGE.value, CERTAIN
    offer = standing_offer(snapshot, visitor)
    if offer and offer.joke.id == joke_id:
        return offer.reason.value, offer.probability
    return Reason.BROWSED.value, None


def undo(snapshot: Snapshot, visitor: Visitor, joke_id: int | None = None) -> Offer | None:
    """Take back the answer to this joke, or else the latest one, and offer that joke again."""
    joke_id = next(reversed(visitor.answers), 0) if joke_id is None else joke_id
    joke = snapshot.catalogue.jokes.get(joke_id)
    remove_answer(visitor, joke_id)
    if joke is None or joke.status != Status.LIVE:
        return standing_offer(snapshot, visitor)
    reason = Reason(_how_offered(snapshot, visitor, joke_id)[0])
    return standing_offer(snapshot, visitor) if reason == Reason.BROWSED else Offer(joke, reason)
