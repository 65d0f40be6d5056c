"""Rating, skipping and undoing, for the pages and the API alike."""

from typing import NamedTuple

from jester.core.errors import NotFoundError
from jester.jokes.models import Status
from jester.ratings.models import Reason
from jester.ratings.visitors import Answer, Visitor, remove_answer, store_answer
from jester.serving.choosing import Offer, next_offer
from jester.training.live import Live, current


class Outcome(NamedTuple):
    answer: Answer
    because_of: int | None
    next: Offer | None


def live_knowing(joke_id: int) -> Live:
    """Retired jokes count: one may have been on the visitor's screen when it was retired."""
    live = current()
    if joke_id not in live.catalogue.jokes:
        live = current(poll=True)  # another process may have added it within the last second
        if joke_id not in live.catalogue.jokes:
            raise NotFoundError(f"There is no joke {joke_id}.")
    return live


def answer(live: Live, visitor: Visitor, joke_id: int, value: int | None) -> Outcome:
    """Store a rating in hundredths, or with None a skip, and choose the next joke."""
    earlier = visitor.answers.pop(joke_id, None)
    reason = _reason(live, visitor, joke_id)
    predicted, because_of = live.model_for(visitor.rater_id).forecast(visitor.answers, joke_id)
    baseline = live.popular_ratings.get(joke_id)

    visitor.answers[joke_id] = earlier if value is None else value
    offer = next_offer(live, visitor)
    offered = (offer.joke.id, offer.reason.value) if offer else (None, None)
    given = Answer(value, reason, predicted, baseline, *offered)
    store_answer(visitor, joke_id, given)
    return Outcome(given, because_of, offer)


def _reason(live: Live, visitor: Visitor, joke_id: int) -> int:
    """Why this joke was shown. The client is not asked, so it cannot skew the figures."""
    if joke_id in visitor.offers:
        return visitor.offers[joke_id]
    if joke_id in live.catalogue.gauge(visitor.gauge_set_id):
        return Reason.GAUGE.value
    offer = next_offer(live, visitor)
    return (offer.reason if offer and offer.joke.id == joke_id else Reason.BROWSED).value


def undo(live: Live, visitor: Visitor, joke_id: int | None = None) -> Offer | None:
    """Take back the answer to this joke, or else the latest one, and offer that joke again."""
    joke_id = next(reversed(visitor.answers), 0) if joke_id is None else joke_id
    joke = live.catalogue.jokes.get(joke_id)
    remove_answer(visitor, joke_id)
    if joke is None or joke.status != Status.LIVE:
        return next_offer(live, visitor)
    reason = Reason(_reason(live, visitor, joke_id))
    return next_offer(live, visitor) if reason == Reason.BROWSED else Offer(joke, reason)
