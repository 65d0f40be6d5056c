"""Counting every joke's ratings, and flagging scripts, in one pass."""

from typing import Any

import numpy as np
from django.db import connection
from django.utils import timezone

from jester.core.database import writing
from jester.core.models import Site
from jester.jokes.models import Joke
from jester.ratings.models import SCALE, Rater, Standing
from jester.ratings.scan import Scan, scans
from recommender.arrays import Array, divide
from recommender.totals import Totals

BINS = 10
# How many average ratings a joke starts with, so that one +10 cannot top a list.
PSEUDO_RATINGS = 10
STORE = """
    UPDATE jokes_joke SET n_ratings = %s, mean = %s, spread = %s, merit = %s, divisiveness = %s,
    histogram = %s WHERE id = %s
"""


def tally() -> dict[str, Any]:
    ids = np.array(Joke.objects.published().order_by("pk").values_list("pk", flat=True), dtype=int)
    began = timezone.now()
    sums, squares = np.zeros((2, len(ids)))
    histograms, n_ratings = np.zeros((len(ids), BINS), dtype=int), 0
    for part in scans():
        _store_flags(part)
        n_ratings += len(part.ratings)
        ratings = part.trusted(ids)
        sums += np.bincount(ratings.items, ratings.values, len(ids))
        squares += np.bincount(ratings.items, ratings.values**2, len(ids))
        cells = ratings.items * BINS + bins_of(ratings.values)
        histograms += np.bincount(cells, minlength=histograms.size).reshape(-1, BINS)
    with writing():
        _store_figures(ids, sums, squares, histograms)
        Site.change(tallied_at=began)
    return {"raters": Rater.objects.visible().count(), "ratings": n_ratings}


def bins_of(values: Array) -> Array:
    return ((values - SCALE[0]) * BINS / (SCALE[1] - SCALE[0])).astype(int).clip(max=BINS - 1)


def _store_flags(part: Scan) -> None:
    standings = part.standings()
    changed = standings != part.stored_standings
    undecided = Rater.objects.exclude(standing__in=[Standing.TRUSTED, Standing.EXCLUDED])
    for standing in np.unique(standings[changed]).tolist():
        ids = part.rater_ids[changed & (standings == standing)].tolist()
        with writing():
            undecided.filter(pk__in=ids).update(standing=standing)
            Site.note_data_change()


def _store_figures(ids: Array, sums: Array, squares: Array, histograms: Array) -> None:
    counts = histograms.sum(axis=1)
    means = divide(sums, counts)
    scatter = (squares - sums * means).clip(min=0)
    spreads = np.sqrt(divide(scatter, counts - 1.0))
    merits = Totals(sums, counts).item_means(SCALE, PSEUDO_RATINGS)
    divisiveness = np.sqrt(scatter / (counts + PSEUDO_RATINGS))
    columns: list[Array] = [  # masked entries become NULL
        counts,
        np.ma.masked_where(counts < 1, means),
        np.ma.masked_where(counts < 2, spreads),
        merits,
        divisiveness,
        np.array([str(histogram) for histogram in histograms.tolist()]),
        ids,
    ]
    with connection.cursor() as cursor:
        cursor.executemany(STORE, list(zip(*(column.tolist() for column in columns), strict=True)))
