"""Jokes as streams of bytes."""

import codecs
import csv
import io
from collections.abc import Iterator

import orjson

from jester.jokes.models import Joke
from jester.jokes.text import key_of
from jester.transfer.study_gauge import gauge_places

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
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def _joke_rows() -> Iterator[list[int | str]]:
    places = gauge_places()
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
