"""Ratings as streams of bytes."""

import io
from collections.abc import Iterator

import numpy as np

from jester.core.jobs import Progress, no_progress
from jester.jokes.models import Joke
from jester.jokes.text import key_of
from jester.ratings.models import LEFT_OUT, RaterGroup, Reason
from jester.ratings.scan import Scan, rater_ranges, scan
from jester.transfer.study_gauge import gauge_places

ROW_COLUMNS = [
    "rater",
    "joke",
    "rating",
    "time",
    "order",
    "reason",
    "flagged",
    "joke_key",
    "gauge",
    "topic_id",
    "length",
]
UNRATED = 99
MATRIX_CELLS = 1_000_000  # made dense at a time


def _scans(report: Progress, group: RaterGroup | None, in_order: bool = False) -> Iterator[Scan]:
    ranges = rater_ranges(group_id=group.pk if group else None)
    for done, span in enumerate(ranges):
        report("Exporting", done / len(ranges))
        yield scan(span, in_order=in_order, group_id=group.pk if group else None)


def rating_rows(
    separator: str = ",", report: Progress = no_progress, group: RaterGroup | None = None
) -> Iterator[bytes]:
    """One row per rating. Time and order are blank for ratings that were imported."""
    import polars as pl

    yield f"{separator.join(ROW_COLUMNS)}\n".encode()
    places, jokes = gauge_places(group), Joke.objects.values_list("pk", "text", "topic")
    about_jokes = pl.DataFrame(
        [(pk, key_of(text), places.get(pk), topic, len(text)) for pk, text, topic in jokes],
        {"joke": pl.Int32, "joke_key": pl.String, **dict.fromkeys(ROW_COLUMNS[-3:], pl.Int32)},
        orient="row",
    )
    for part in _scans(report, group, in_order=True):
        ratings, timed = part.ratings, pl.col("time") > 0
        frame = (
            pl.DataFrame(
                {
                    "rater": ratings.per_rating(part.rater_ids),
                    "joke": ratings.items,
                    "rating": ratings.values,
                    "time": part.times,
                    "order": np.arange(1, len(ratings) + 1)
                    - ratings.per_rating(ratings.starts[:-1]),
                    "reason": part.reasons,
                    "flagged": ratings.per_rating(np.isin(part.standings(), LEFT_OUT).astype(int)),
                }
            )
            .with_columns(
                time=pl.when(timed).then(pl.from_epoch("time", "us")),
                order=pl.when(timed).then("order"),
                reason=pl.col("reason").replace_strict(dict(Reason.choices)),
            )
            .join(about_jokes, "joke", "left", maintain_order="left")
        )
        text = io.BytesIO()
        frame.write_csv(
            text, include_header=False, separator=separator, datetime_format="%FT%T%.3fZ"
        )
        yield text.getvalue()


def rating_matrix(
    separator: str = ",", report: Progress = no_progress, group: RaterGroup | None = None
) -> Iterator[bytes]:
    """Jester's layout: a row per rater, its count first, then joke ids 1, 2, …; 99 is unrated."""
    import polars as pl

    last_id = Joke.objects.published().order_by("-pk").values_list("pk", flat=True).first() or 0
    step = max(MATRIX_CELLS // max(last_id, 1), 1)
    for part in _scans(report, group):
        ratings = part.ratings.over(np.arange(1, last_id + 1))
        raters = np.flatnonzero(ratings.counts)
        for start in range(0, len(raters), step):
            block = ratings.take(raters[start : start + step])
            frame = pl.DataFrame(block.dense(), orient="row", nan_to_null=True)
            frame.insert_column(0, pl.Series("count", block.counts))
            text = frame.write_csv(
                include_header=False, separator=separator, null_value=f"{UNRATED}"
            )
            yield text.encode()
