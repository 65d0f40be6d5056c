"""What the directions of the map mean, in words and with a joke as an example."""

from typing import NamedTuple

from jester.jokes.catalogue import CachedJoke, Catalogue
from jester.jokes.text import opening
from jester.training.eigenplane import first_two
from recommender import Eigentaste
from recommender.arrays import Array

EDGES = [("right", "left"), ("top", "bottom")]
MIN_TOPIC_JOKES = 3


class End(NamedTuple):
    label: str
    example: CachedJoke | None = None


def axis_ends(model: Eigentaste, catalogue: Catalogue) -> dict[str, End]:
    """From how the model's predictions differ between raters at the two ends of each axis."""
    assert model.item_ids_ is not None
    found = [catalogue.jokes.get(joke_id) for joke_id in model.item_ids_.tolist()]
    columns = [column for column, joke in enumerate(found) if joke and joke.suits()]
    jokes = [joke for joke in found if joke and joke.suits()]
    plane, ends = model.plane_, {}
    for (high, low), axis in zip(EDGES, first_two(plane.axes).T, strict=True):
        step = 2 * plane.spreads * axis
        at_the_high_end = model.estimate(model.gauge_, plane.means + step)
        rises = at_the_high_end - model.estimate(model.gauge_, plane.means - step)
        if not (rises := rises[columns]).any():
            continue
        if high == "right" and abs(rises.mean()) > rises.std():
            pair = [End("Easily amused"), End("Hard to please")]
            ends[high], ends[low] = pair if rises.mean() > 0 else pair[::-1]
        else:
            leans = rises - rises.mean()
            ends[high], ends[low] = _favouring(jokes, leans), _favouring(jokes, -leans)
    return ends


def _favouring(jokes: list[CachedJoke], leans: Array) -> End:
    by_topic: dict[str, list[int]] = {}
    for place, joke in enumerate(jokes):
        by_topic.setdefault(joke.topic or "", []).append(place)
    means = {
        topic: leans[places].mean()
        for topic, places in by_topic.items()
        if topic and len(places) >= MIN_TOPIC_JOKES
    }
    topics = [
        topic for topic in sorted(means, key=lambda each: -means[each])[:2] if means[topic] > 0
    ]
    places = by_topic[topics[0]] if topics else list(range(len(jokes)))
    example = jokes[places[leans[places].argmax()]]
    return End(" and ".join(topics) or f"Jokes like “{opening(example.text, 30)}”", example)
