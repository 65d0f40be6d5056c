"""Storing many raters at once, all or nothing, in steps short enough that visitors never wait."""

from dataclasses import replace

import numpy as np
from django.db import connection

from jester.core.database import writing
from jester.core.integer_rows import insert_integers
from jester.jokes.models import Source
from jester.ratings.models import STEPS, Rater, Rating, Standing
from recommender.arrays import Array
from recommender.ratings import Ratings

RATINGS_PER_STEP = 40_000
RATERS_REMOVED_PER_STEP = 500
NEW_RATERS = """
    WITH RECURSIVE series(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM series WHERE n < %s)
    INSERT INTO ratings_rater (source_id) SELECT %s FROM series WHERE n > 0 RETURNING id
"""


def store_raters(source: Source, ratings: Ratings, flagged: Array | None = None) -> None:
    """Add new raters, whose `item_ids` are joke ids. They stay hidden until the source is ready."""
    assert ratings.item_ids is not None
    flagged_rows = np.flatnonzero([] if flagged is None else flagged[ratings.counts > 0])
    for chunk in replace(ratings.take(ratings.counts > 0), rater_ids=None).chunks(RATINGS_PER_STEP):
        with writing():
            rater_ids = _new_raters(source, chunk.n_raters)
            if len(left_out := rater_ids[np.isin(chunk.ids_or_rows(), flagged_rows)]):
                Rater.objects.filter(pk__in=left_out.tolist()).update(standing=Standing.EXCLUDED)
            columns = {
                "rater_id": chunk.per_rating(rater_ids),
                "joke_id": ratings.item_ids[chunk.items],
                "value": np.rint(chunk.values * STEPS).astype(int),
            }
            insert_integers(Rating._meta.db_table, columns)
        source.n_raters += chunk.n_raters
        source.n_ratings += len(chunk)


def _new_raters(source: Source, count: int) -> Array:
    with connection.cursor() as cursor:
        cursor.execute(NEW_RATERS, [count, source.pk])
        return np.sort(np.array(cursor.fetchall(), dtype=int).ravel())


def remove_unready_sources() -> None:
    """Clear away what failed or undone imports left. Only the running import may call this."""
    for source in Source.objects.filter(ready=False):
        raters = Rater.objects.filter(source=source).order_by("pk").values_list("pk", flat=True)
        while ids := list(raters[:RATERS_REMOVED_PER_STEP]):
            with writing():
                Rater.objects.filter(pk__in=ids).delete()
        source.delete()
