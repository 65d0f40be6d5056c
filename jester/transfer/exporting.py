"""Ratings and jokes as streams of bytes."""

import codecs
import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson

from jester.core.errors import UserError
from jester.core.jobs import Progress, quietly
from jester.jokes.models import Joke
from jester.jokes.text import key_of
from jester.ratings.models import LEFT_OUT, RaterGroup, Reason
from jester.ratings.scan import Scan, rater_ranges, scan
from jester.transfer.study_gauge import gauge_to_study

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
JOKE_COLUMNS = [
    "id",
    "text",
    "topic",
    "status",
    "source_id",
    "joke_key",
    "adult",
    "language",
    "credit",
    "gauge",
]
SEPARATORS = {".csv": ",", ".tsv": "\t"}
UNRATED = 99
MATRIX_CELLS = 1_000_000  # made dense at a time
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def separator_for(path: Path) -> str:
    if path.suffix.lower() not in SEPARATORS:
        raise UserError(f"Cannot write {path.name} in that format. End its name in .csv or .tsv.")
    return SEPARATORS[path.suffix.lower()]


def _scans(report: Progress, group: RaterGroup | None, in_order: bool = False) -> Iterator[Scan]:
    ranges = rater_ranges(group_id=group.pk if group else None)
    for done, span in enumerate(ranges):
        report("Exporting", done / len(ranges))
        yield scan(span, in_order=in_order, group_id=group.pk if group else None)


def _gauge_places(group: RaterGroup | None = None) -> dict[int, int]:
    return {joke_id: place for place, joke_id in enumerate(gauge_to_study(group), 1)}


def rating_rows(
    separator: str = ",", report: Progress = quietly, group: RaterGroup | None = None
) -> Iterator[bytes]:
    """One row per rating. Time and order are blank for ratings that were imported."""
    import polars as pl

    yield f"{separator.join(ROW_COLUMNS)}\n".encode()
    places, jokes = _gauge_places(group), Joke.objects.values_list("pk", "text", "topic")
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
    separator: str = ",", report: Progress = quietly, group: RaterGroup | None = None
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


def _joke_rows() -> Iterator[list[int | str]]:
    places = _gauge_places()
    for joke in Joke.objects.published().select_related("topic").order_by("pk"):
        topic = joke.topic.name if joke.topic else ""
        yield [
            joke.pk,
            joke.text,
            topic,
            joke.status,
            joke.source_id,
            key_of(joke.text),
            int(joke.adult),
            joke.language,
            joke.credit,
            places.get(joke.pk, ""),
        ]


def jokes_table(separator: str = ",") -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # or Excel garbles accents
    yield f"{separator.join(JOKE_COLUMNS)}\r\n".encode()
    for row in _joke_rows():
        line = io.StringIO()
        writer = csv.writer(line, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_inert, row))
        yield line.getvalue().encode()


def _inert(cell: int | str) -> int | str:
    """An apostrophe keeps a spreadsheet from running text as a formula. Import takes it off."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def jokes_json() -> Iterator[bytes]:
    jokes = [dict(zip(JOKE_COLUMNS, row, strict=True)) for row in _joke_rows()]
    yield orjson.dumps(jokes, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
