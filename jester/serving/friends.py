"""Comparing two visitors' tastes."""

from dataclasses import dataclass

import numpy as np

from jester.jokes.catalogue import CachedJoke
from jester.ratings.visitors import Visitor
from jester.training.snapshot import Snapshot

MIN_SHARED_JOKES = 5
VERDICTS = [
    (0.6, "You two could share a stage."),
    (0.3, "You laugh at much the same things."),
    (-0.3, "You agree about as often as strangers do."),
    (-1.1, "You are comic opposites."),
]


@dataclass(frozen=True)
class Likeness:
    n_shared: int
    correlation: float | None  # None if there is too little to go on
    for_both: list[CachedJoke]

    @property
    def verdict(self) -> str:
        return next(words for least, words in VERDICTS if (self.correlation or 0) >= least)

    @property
    def percent(self) -> int:
        """0 for opposites, 50 for strangers, 100 for twins."""
        return round(50 + 50 * (self.correlation or 0))


def likeness(snapshot: Snapshot, one: Visitor, other: Visitor) -> Likeness:
    mine, theirs = one.ratings, other.ratings
    pairs = np.array([(mine[joke], theirs[joke]) for joke in mine.keys() & theirs.keys()])
    comparable = len(pairs) >= MIN_SHARED_JOKES and np.ptp(pairs, axis=0).all()
    correlation = float(np.corrcoef(pairs.T)[0, 1]) if comparable else None

    taste = snapshot.taste
    estimates = [taste.algorithm.estimate(*taste.row(each.answers)) for each in (one, other)]
    best = taste.top(np.min(estimates, axis=0), 3, leaving_out={**one.answers, **other.answers})
    return Likeness(
        len(pairs), correlation, [snapshot.catalogue.jokes[joke_id] for joke_id in best]
    )
