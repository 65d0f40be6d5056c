"""Comparing two visitors' tastes."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean

import numpy as np

from jester.jokes.catalogue import CachedJoke
from jester.ratings.visitors import Visitor
from jester.serving.choosing import audience_of
from jester.training.snapshot import Snapshot

MIN_SHARED_JOKES = 5
# Between two of Berkeley's raters, the square root of the mean gap over n jokes is near to normal.
USUAL_ROOT_GAP, VARIANCE_OF_PAIRS, VARIANCE_OF_A_JOKE = 2.345, 0.093, 0.66
LIKED_FROM = 1.0
VERDICTS = [
    (90, "You two could share a stage."),
    (70, "You laugh at much the same things."),
    (30, "You agree about as often as strangers do."),
    (10, "You often disagree."),
    (0, "You are comic opposites."),
]


@dataclass(frozen=True)
class Likeness:
    n_shared: int
    gap: float  # between their ratings of a joke, on average

    @classmethod
    def of(cls, one: Visitor, other: Visitor) -> "Likeness":
        mine, theirs = one.ratings, other.ratings
        gaps = [abs(mine[joke] - theirs[joke]) for joke in mine.keys() & theirs.keys()]
        return cls(len(gaps), fmean(gaps) if gaps else 0)

    @property
    def is_known(self) -> bool:
        return self.n_shared >= MIN_SHARED_JOKES

    @property
    def percent(self) -> int:
        """Of pairs of strangers, those who are further apart."""
        spread = sqrt(VARIANCE_OF_PAIRS + VARIANCE_OF_A_JOKE / self.n_shared)
        return round(100 * (1 - NormalDist(USUAL_ROOT_GAP, spread).cdf(sqrt(self.gap))))

    @property
    def verdict(self) -> str:
        return next(words for least, words in VERDICTS if self.percent >= least)


def for_both(snapshot: Snapshot, viewer: Visitor, other: Visitor) -> list[CachedJoke]:
    """New jokes that each is predicted to like. There may be none."""
    taste = snapshot.taste
    lower = np.min(
        [taste.algorithm.estimate(*taste.row(each.answers)) for each in (viewer, other)], 0
    )
    audience = audience_of(snapshot, viewer)._replace(adult=False)
    best = taste.top(lower, 3, {**viewer.answers, **other.answers}, audience)
    liked = [joke_id for joke_id in best if lower[taste.column_of[joke_id]] >= LIKED_FROM]
    return [snapshot.catalogue.jokes[joke_id] for joke_id in liked]
