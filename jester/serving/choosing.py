"""Which joke comes next."""

from typing import NamedTuple

from jester.jokes.catalogue import CachedJoke
from jester.ratings.models import Reason
from jester.ratings.visitors import Visitor
from jester.training.live import Live


class Offer(NamedTuple):
    joke: CachedJoke
    reason: Reason


def gauge_progress(live: Live, visitor: Visitor) -> tuple[int, int]:
    """How many of the visitor's gauge jokes they have answered, and how many there are."""
    gauge = live.catalogue.gauge(visitor.gauge_set_id)
    return len(visitor.answers.keys() & gauge), len(gauge)


def next_offer(live: Live, visitor: Visitor) -> Offer | None:
    """The rest of the gauge, then the model's best, with a little-rated joke now and then."""
    jokes, gauge = live.catalogue.jokes, live.catalogue.gauge(visitor.gauge_set_id)
    for joke_id in gauge:
        if joke_id not in visitor.answers:
            return Offer(jokes[joke_id], Reason.GAUGE)
    turn = len(visitor.answers) - len(gauge) + 1
    if turn * live.explore_percent % 100 >= live.explore_percent:
        for joke_id in live.model_for(visitor.rater_id).best(visitor.answers, 1):
            return Offer(jokes[joke_id], Reason.RECOMMENDED)
    explored = _explore(live, visitor)
    return None if explored is None else Offer(jokes[explored], Reason.EXPLORE)


def _explore(live: Live, visitor: Visitor) -> int | None:
    weights, places = live.explore_weights.copy(), live.live_place_of
    weights[[places[joke_id] for joke_id in visitor.answers if joke_id in places]] = 0
    running = weights.cumsum()
    if len(running) == 0 or running[-1] == 0:
        return None
    # Evenly spread over raters and turns, yet the same on every reload.
    draw = ((visitor.rater_id or 0) * 0.7548776662 + len(visitor.answers) * 0.5698402910) % 1
    return live.catalogue.live_ids[int(running.searchsorted(draw * running[-1], "right"))]


def recommendations(live: Live, visitor: Visitor, limit: int) -> list[CachedJoke]:
    """The model's best, followed, if those run out, by jokes that it has yet to meet."""
    model = live.model_for(visitor.rater_id)
    best = model.best(visitor.answers, limit)
    if len(best) < limit:
        best += sorted(live.live_place_of.keys() - model.column_of.keys() - visitor.answers.keys())
    return [live.catalogue.jokes[joke_id] for joke_id in best[:limit]]
