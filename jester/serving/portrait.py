"""One line that is true of a visitor's ratings, in parts that they can choose to share."""

from statistics import fmean, pstdev
from typing import NamedTuple

from jester.jokes.catalogue import Catalogue
from jester.ratings.visitors import Visitor

# In points on the scale.
AMUSED_FROM, UNMOVED_FROM, WIDE_SPREAD, NOTABLE = 3, -2, 5, 1
MIN_TOPIC_RATINGS = 2


class Portrait(NamedTuple):
    mood: str = ""
    liked: str = ""
    disliked: str = ""
    favourite: int | None = None  # a joke's id

    @classmethod
    def of(cls, catalogue: Catalogue, visitor: Visitor) -> "Portrait":
        ratings = visitor.ratings
        mean, by_topic = fmean(ratings.values()), dict[str, list[float]]()
        jokes = [catalogue.jokes[joke_id] for joke_id in ratings if joke_id in catalogue.jokes]
        for joke in jokes:
            if joke.topic:
                by_topic.setdefault(joke.topic, []).append(ratings[joke.id])
        means = {
            t: fmean(values) for t, values in by_topic.items() if len(values) >= MIN_TOPIC_RATINGS
        }
        liked = [topic for topic in means if means[topic] >= max(mean, 0) + NOTABLE]
        disliked = [topic for topic in means if means[topic] <= min(mean, 0) - NOTABLE]
        enjoyed = [joke.id for joke in jokes if joke.suits() and ratings[joke.id] >= NOTABLE]
        return cls(
            _mood(mean, pstdev(ratings.values())),
            max(liked, key=means.__getitem__, default=""),
            min(disliked, key=means.__getitem__, default=""),
            max(enjoyed, key=ratings.__getitem__, default=None),
        )

    @property
    def line(self) -> str:
        phrases = {"a soft spot for": self.liked, "little time for": self.disliked}
        leanings = [f"{phrase} {topic}" for phrase, topic in phrases.items() if topic]
        words = ", with ".join(filter(None, [self.mood, " and ".join(leanings)]))
        return f"{words[0].upper()}{words[1:]}." if words else "My favourite joke"


def _mood(mean: float, spread: float) -> str:
    if mean >= AMUSED_FROM:
        return "Easily amused"
    if mean <= UNMOVED_FROM:
        return "Hard to please"
    return "Loves it or hates it" if spread >= WIDE_SPREAD else "A measured audience"
