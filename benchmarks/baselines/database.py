"""The database's own speed at a bulk load and a scan. These run in a site's shell."""

from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from django.db import connection, transaction

from benchmarks.measuring import jester_matrix
from jester.core.database import is_sqlite
from jester.jokes.models import Joke
from jester.ratings.models import Rater

TARGET = "ratings_rating (rater_id, joke_id, value)"


def make_jokes_and_raters(raters: int) -> None:
    Joke.objects.bulk_create(Joke(text=f"Joke {n}") for n in range(100))
    Rater.objects.bulk_create((Rater() for _ in range(raters)), batch_size=10_000)


def parse_and_load(path: str) -> None:
    """Parse with no checks, then executemany or COPY, in one transaction."""
    if Path(path).is_dir():
        table = jester_matrix(Path(path))
        raters, jokes = np.nonzero(~np.isnan(table))
        frame = pl.DataFrame(
            {"rater": raters + 1, "joke": jokes + 1, "rating": table[raters, jokes]}
        )
    else:
        frame = pl.read_csv(path)
    frame = frame.with_columns((pl.col("rating") * 100).round().cast(int))
    with transaction.atomic(), connection.cursor() as cursor:
        if is_sqlite():
            cursor.executemany(f"INSERT INTO {TARGET} VALUES (%s, %s, %s)", frame.iter_rows())
        else:
            with cursor.copy(f"COPY {TARGET} FROM STDIN (FORMAT csv)") as copy:
                for part in frame.iter_slices(1_000_000):
                    copy.write(part.write_csv(include_header=False))


def scan() -> None:
    """Every rating into NumPy."""
    with transaction.atomic(), connection.chunked_cursor() as cursor:
        cursor.execute(
            "SELECT rater_id, joke_id, value FROM ratings_rating WHERE value IS NOT NULL"
        )
        while rows := cursor.fetchmany(20_000):
            np.fromiter(chain.from_iterable(rows), np.int32, 3 * len(rows))
