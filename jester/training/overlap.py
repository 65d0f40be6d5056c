"""How much the jokes of a gauge set repeat one another."""

from typing import NamedTuple

import numpy as np

from jester.jokes.duplicates import near_duplicates
from jester.jokes.models import Joke, Status
from jester.training.snapshot import Snapshot

MIN_RATINGS = 20  # below this, a correlation would be mostly the prior's
TOO_ALIKE = 0.6


class HeatCell(NamedTuple):
    correlation: float | None

    @property
    def shade(self) -> int:
        return min(int(abs(self.correlation or 0) * 8), 5)


def heat_map(snapshot: Snapshot, jokes: list[Joke]) -> list[list[HeatCell]]:
    taste = snapshot.taste
    known = [joke.pk in taste.column_of and joke.n_ratings >= MIN_RATINGS for joke in jokes]
    columns = np.array([taste.column_of.get(joke.pk, 0) for joke in jokes], dtype=int)
    correlations = taste.algorithm.whole_gaussian.correlations(columns, columns).astype(object)
    correlations[~np.outer(known, known).astype(bool) | (snapshot.served is None)] = None
    return [[HeatCell(value) for value in row] for row in correlations.tolist()]


def overlap_warnings(jokes: list[Joke], heat: list[list[HeatCell]]) -> list[str]:
    texts = [joke.text for joke in jokes]
    twins, warnings = near_duplicates(texts, dict(enumerate(texts))), []
    for place, joke in enumerate(jokes):
        if joke.status != Status.LIVE or joke.adult:
            warnings.append(
                f"Joke {place + 1} is {'adult' if joke.adult else 'retired'}, so visitors skip it."
            )
        for other in range(place + 1, len(jokes)):
            pair = f"Jokes {place + 1} and {other + 1}"
            if other in twins[place]:
                warnings.append(f"{pair} are near-duplicates: their words are much the same.")
            elif (heat[place][other].correlation or 0) >= TOO_ALIKE:
                warnings.append(f"{pair} are rated so alike that the second tells us little.")
    return warnings
