"""What we can tell a visitor about their own sense of humour."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from jester.core.models import Chore
from jester.jokes.catalogue import CachedJoke
from jester.ratings.models import STEPS, Rating
from jester.ratings.visitors import Visitor
from jester.serving.choosing import audience_of
from jester.training.directions import End, axis_ends
from jester.training.eigenplane import MIN_MAPPED_RATERS, PlaneChart, plane_chart
from jester.training.snapshot import Snapshot

MIN_PREDICTIONS = 5
FAVOURITE_PSEUDO_RATINGS = 20
NOTABLE_LEAN = 0.3  # points on the scale


class TopicLean(NamedTuple):
    name: str
    lean: float  # how far above everyone's means, after allowing for the visitor's generosity
    n_ratings: int


class Accuracy(NamedTuple):
    n_ratings: int
    ours: float  # mean absolute errors
    popularity: float


@dataclass
class Taste:
    snapshot: Snapshot
    visitor: Visitor

    @property
    def crowd_size(self) -> int | None:
        return Chore.named("tally").result.get("raters") or None

    @property
    def is_mapped(self) -> bool:
        return self.snapshot.bundle.taste_model.plane_.n_raters >= MIN_MAPPED_RATERS

    def chart(self) -> PlaneChart:
        taste = self.snapshot.taste
        return plane_chart(
            taste.algorithm, taste.algorithm.position(*taste.row(self.visitor.answers))
        )

    @cached_property
    def axes(self) -> dict[str, End]:
        return axis_ends(self.snapshot.bundle.taste_model, self.snapshot.catalogue)

    def cluster_favourites(self) -> list[CachedJoke]:
        taste = self.snapshot.taste
        model = taste.algorithm  # which has columns for jokes added since the training
        cell = model.cell(*taste.row(self.visitor.answers))
        means = model.totals_.means(model.means_, FAVOURITE_PSEUDO_RATINGS)[cell]
        best = taste.top(means, 3, audience=audience_of(self.snapshot, self.visitor))
        return [self.snapshot.catalogue.jokes[joke_id] for joke_id in best]

    @cached_property
    def has_topics(self) -> bool:
        return any(joke.topic for joke in self.snapshot.catalogue.jokes.values())

    @cached_property
    def topics(self) -> list[TopicLean]:
        """Topics that stand out, most liked first."""
        taste = self.snapshot.taste
        items, values = taste.row(self.visitor.answers)
        surprises = values - taste.algorithm.means_[items]
        surprises -= surprises.mean() if len(items) else 0
        by_topic: dict[str, list[float]] = {}
        for item, surprise in zip(items, surprises.tolist(), strict=True):
            joke = self.snapshot.catalogue.jokes.get(taste.joke_ids[item])
            if joke and joke.topic:
                by_topic.setdefault(joke.topic, []).append(surprise)
        # One imaginary neutral rating keeps a single joke from deciding a topic.
        leans = [TopicLean(name, sum(s) / (len(s) + 1), len(s)) for name, s in by_topic.items()]
        return sorted((t for t in leans if abs(t.lean) >= NOTABLE_LEAN), key=lambda t: -t.lean)

    @property
    def liked_topics(self) -> list[TopicLean]:
        return [topic for topic in self.topics if topic.lean > 0][:3]

    @property
    def disliked_topics(self) -> list[TopicLean]:
        return [topic for topic in reversed(self.topics) if topic.lean < 0][:3]

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """From the predictions that were stored before each rating was given."""
        rows = Rating.objects.filter(rater=self.visitor.rater_id or 0)
        stored = np.array(rows.values_list("value", "predicted", "baseline"), dtype=float)
        complete = stored[~np.isnan(stored).any(axis=-1)] if len(stored) else stored
        if len(complete) < MIN_PREDICTIONS:
            return None
        values, ours, popularity = complete.T / STEPS
        return Accuracy(len(values), fmean(abs(values - ours)), fmean(abs(values - popularity)))
