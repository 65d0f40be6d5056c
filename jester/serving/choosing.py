"""Which joke comes next."""

from typing import NamedTuple

from jester.jokes.audience import Audience
from jester.jokes.catalogue import CachedJoke
from jester.ratings.models import CERTAIN, Reason
from jester.ratings.protocols import Order
from jester.ratings.visitors import Visitor
from jester.training.snapshot import Snapshot
from recommender.sampling import lot


class Offer(NamedTuple):
    joke: CachedJoke
    reason: Reason
    probability: int = CERTAIN  # that this joke would be the one


def audience_of(snapshot: Snapshot, visitor: Visitor) -> Audience:
    return snapshot.catalogue.audience(visitor.asked_for)


def gauge_of(snapshot: Snapshot, visitor: Visitor) -> list[int]:
    return snapshot.catalogue.gauge(visitor.gauge_set_id, audience_of(snapshot, visitor))


def gauge_progress(snapshot: Snapshot, visitor: Visitor) -> tuple[int, int]:
    """How many of the visitor's gauge jokes they have answered, and how many there are."""
    gauge = gauge_of(snapshot, visitor)
    return len(visitor.answers.keys() & gauge), len(gauge)


def standing_offer(snapshot: Snapshot, visitor: Visitor) -> Offer | None:
    """The joke that they were last offered, so that not even a new model changes it on a reload."""
    joke_id, reason, probability = visitor.offer
    joke = snapshot.catalogue.jokes.get(joke_id or 0)
    suits = joke and joke.suits(audience_of(snapshot, visitor))
    if not (joke and suits and joke.id not in visitor.answers and reason and probability):
        return new_offer(snapshot, visitor)
    gauge_left = set(gauge_of(snapshot, visitor)).difference(visitor.answers)
    if gauge_left and joke.id not in gauge_left and not visitor.study_id:
        return new_offer(snapshot, visitor)  # they have since joined a group with its own set
    return Offer(joke, Reason(reason), probability)


def new_offer(snapshot: Snapshot, visitor: Visitor) -> Offer | None:
    """The rest of the gauge, and then the model's choice; or what a study's protocol says."""
    jokes, among = snapshot.catalogue.jokes, None
    turn = lot(visitor.rater_id or 0, f"turn {len(visitor.answers)}")
    if visitor.study_id:
        study = snapshot.study(visitor.study_id)
        if not (among := study.remaining(visitor.answers)):
            return None
        if study.order != Order.RECOMMENDED:
            chances = 1 if study.order == Order.FIXED else len(among)
            joke = jokes[among[int(turn * chances)]]
            return Offer(joke, Reason.ASSIGNED, round(CERTAIN / chances))
    for joke_id in gauge_of(snapshot, visitor):
        if joke_id not in visitor.answers and (among is None or joke_id in among):
            return Offer(jokes[joke_id], Reason.GAUGE)
    model = snapshot.model_for(visitor.rater_id)
    choice = model.choose(visitor.answers, turn, audience_of(snapshot, visitor), among)
    if choice is None:
        return None
    reason = Reason.EXPLORE if choice.explores else Reason.RECOMMENDED
    probability = max(round(choice.probability * CERTAIN), 1)
    return Offer(jokes[model.joke_ids[choice.item]], reason, probability)


def recommendations(snapshot: Snapshot, visitor: Visitor, limit: int) -> list[CachedJoke]:
    model = snapshot.model_for(visitor.rater_id)
    best = model.top(
        model.scores(visitor.answers), limit, visitor.answers, audience_of(snapshot, visitor)
    )
    return [snapshot.catalogue.jokes[joke_id] for joke_id in best]
