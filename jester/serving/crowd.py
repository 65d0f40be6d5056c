"""What everyone but one visitor thought of a joke."""

from typing import NamedTuple

import numpy as np

from jester.core.charts import Chart, histogram
from jester.core.models import Site
from jester.jokes.models import Joke
from jester.ratings.events import events_of
from jester.ratings.models import LEFT_OUT, SCALE, STEPS, Rater, microseconds
from jester.ratings.tally import bins_of


class Crowd(NamedTuple):
    n_ratings: int
    mean: float
    histogram: Chart


def everyone_else(joke: Joke, rater_id: int | None) -> Crowd | None:
    counts, total = list(joke.histogram), joke.n_ratings * (joke.mean or 0)
    if counts and (own := _as_tallied(joke, rater_id)) is not None:
        place = bins_of(np.array([own]))[0]
        if counts[place]:
            counts[place], total = counts[place] - 1, total - own
    if not sum(counts):
        return None
    return Crowd(sum(counts), total / sum(counts), histogram(counts, *SCALE))


def _as_tallied(joke: Joke, rater_id: int | None) -> float | None:
    """The rater's own part in the joke's figures, which lag behind their answers."""
    counted = Rater.objects.exclude(standing__in=LEFT_OUT).exclude(
        memberships__group__left_out=True
    )
    if not counted.filter(pk=rater_id or 0).exists():
        return None
    tallied = microseconds(Site.load().tallied_at)
    values = [
        e.value for e in events_of(rater_id, joke.pk) if e.joke_id == joke.pk and e.time <= tallied
    ]
    return values[-1] / STEPS if values and values[-1] is not None else None
