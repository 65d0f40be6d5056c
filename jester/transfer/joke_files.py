"""Reading jokes from the layouts that people keep them in."""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from jester.core.errors import TooLargeError, UserError
from jester.jokes.models import MAX_JOKES, Status
from jester.jokes.text import MAX_LENGTH, tidy
from jester.transfer.files import MB, WORKBOOKS, File, members, open_member, open_zip, unzipped
from jester.transfer.html_text import plain_text
from jester.transfer.joke_import import FileJoke
from jester.transfer.layouts import NUMBER
from jester.transfer.options import Options
from jester.transfer.problems import Problems
from jester.transfer.tables import DelimitedText, Row, filled, name_of, open_table

MAX_FILE = 50 * MB
JOKES_HINT = r"joke|item|text"
# For each field, its headings in order of preference.
HEADINGS = {
    "text": ["text", "joketext", "joke", "jokes", "body", "content", "setup"],
    "ending": ["punchline", "delivery"],
    "id": ["jokeid", "id", "itemid", "number", "no", "sourceid"],
    "topic": ["topic", "category", "style", "type"],
    "status": ["status"],
    "key": ["jokekey"],
}
JESTER_PAGE = re.compile(r"init(\d+)\.html$")
JESTER_JOKE = re.compile(r"<!--\s*begin of joke\s*-->(.*?)<!--\s*end of joke", re.DOTALL)
JESTER_ITEM = re.compile(r"^(\d+):[ \t]*\n", re.MULTILINE)


def read_jokes(file: File, options: Options) -> tuple[list[FileJoke], list[str]]:
    """The file's jokes as plain text, and notes on any that were left out."""
    file.refuse_over(MAX_FILE)
    problems = Problems()
    by_id: dict[str, FileJoke] = {}
    for joke in _raw_jokes(file, options, problems):
        joke = replace(joke, text=tidy(joke.text if joke.verbatim else _plain(joke.text)))
        if fault := _fault(joke, by_id.get(joke.id or str(joke.row))):
            problems.add(fault, [joke.row])
        else:
            by_id[joke.id or str(joke.row)] = joke
        if len(by_id) > MAX_JOKES:
            raise TooLargeError(f"{file.name} holds more than the limit of {MAX_JOKES:,} jokes.")
    notes = problems.settle(file.name, options.skip_bad_rows)
    if not by_id:
        raise UserError(f"{file.name} holds no jokes.")
    return list(by_id.values()), notes


def _plain(text: str) -> str:
    return text if len(text) > 10 * MAX_LENGTH else plain_text(text)  # too long whatever it holds


def _fault(joke: FileJoke, same_id: FileJoke | None) -> str:
    if not joke.text:
        return "Jokes with no text"
    if len(joke.text) > MAX_LENGTH:
        return f"Jokes over the limit of {MAX_LENGTH:,} characters"
    if len(joke.id) > 100 or len(joke.topic) > 60:
        return "Ids over 100 characters, or topics over 60"
    if joke.verbatim and joke.status not in Status.values:
        return f"Statuses other than {', '.join(Status.values)}"
    return "Different jokes with the same id" if same_id and same_id.text != joke.text else ""


def _raw_jokes(file: File, options: Options, problems: Problems) -> Iterator[FileJoke]:
    if file.suffix == ".zip":
        with open_zip(file, MAX_FILE) as archive:
            if pages := [name for name in members(archive) if JESTER_PAGE.search(name)]:
                yield from sorted((_jester_page(archive, n, options) for n in pages), key=_row)
                return
    with unzipped(file, options, JOKES_HINT) as inner:
        if inner.suffix in WORKBOOKS:
            rows = list(open_table(inner, options, JOKES_HINT).rows())
            yield from _from_table(inner.name, rows, problems)
            return
        text = "".join(inner.text(options.encoding))
        if inner.suffix in (".json", ".jsonl"):
            yield from _from_json(inner, text)
        elif inner.suffix in (".csv", ".tsv", ".tab") or _has_tabbed_header(text):
            yield from _from_table(inner.name, _delimited_rows(inner, options), problems)
        else:
            yield from _from_paragraphs(text)


def _row(joke: FileJoke) -> int:
    return joke.row


def _jester_page(archive: zipfile.ZipFile, name: str, options: Options) -> FileJoke:
    with open_member(archive, name) as page:
        joke = JESTER_JOKE.search("".join(page.text(options.encoding)))
    number = JESTER_PAGE.findall(name)[0]
    return FileJoke(int(number), f"<p>{joke[1]}" if joke else "", number)


def _from_paragraphs(text: str) -> Iterator[FileJoke]:
    if JESTER_ITEM.match(text.lstrip()):
        _, *parts = JESTER_ITEM.split(text)
        for row, (number, body) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
            yield FileJoke(row, body, number)
    elif text.strip():
        for row, paragraph in enumerate(re.split(r"\n\s*\n", text.strip()), 1):
            yield FileJoke(row, paragraph)


def _from_json(file: File, text: str) -> Iterator[FileJoke]:
    try:
        lines = filter(str.strip, text.split("\n"))
        entries = (
            [json.loads(line) for line in lines] if file.suffix == ".jsonl" else json.loads(text)
        )
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file.name} is not valid JSON: {error}.") from None
    if isinstance(entries, dict):
        lists = [value for value in entries.values() if isinstance(value, list)]
        if len(lists) == 1:
            entries = lists[0]
        elif _places(list(entries)):
            entries = [entries]
        else:
            entries = [{"id": key} | _as_fields(value) for key, value in entries.items()]
    if not isinstance(entries, list):
        raise UserError(f"{file.name} should hold a list of jokes.")
    for row, entry in enumerate(entries, 1):
        fields = _as_fields(entry)
        cells = [
            str(cell) if isinstance(cell, str | int | float) else "" for cell in fields.values()
        ]
        yield _joke(row, cells, _places(list(fields)))


def _as_fields(entry: Any) -> dict[str, Any]:
    return entry if isinstance(entry, dict) else {"text": entry if isinstance(entry, str) else ""}


def _places(header: Row) -> dict[str, int]:
    """Where each field is, if this row is a header with a text column."""
    names = [name_of(cell) for cell in header]
    places = {
        field: names.index(heading)
        for field, headings in HEADINGS.items()
        for heading in reversed(headings)
        if heading in names
    }
    return places if "text" in places else {}


def _joke(row: int, cells: Row, places: dict[str, int]) -> FileJoke:
    fields = {name: cells[place] for name, place in places.items() if place < len(cells)}
    text = "\n".join(filter(None, [fields.get("text"), fields.get("ending")]))
    file_id, topic = (tidy(fields.get(name, "")) for name in ("id", "topic"))
    status = fields.get("status", "").casefold()
    return FileJoke(
        row, text, file_id.removesuffix(":").removesuffix(".0"), topic, status, "key" in fields
    )


def _has_tabbed_header(text: str) -> bool:
    return any("\t" in line and _places(line.split("\t")) for line in text[:2000].split("\n")[:5])


def _delimited_rows(file: File, options: Options) -> list[Row]:
    """Jokes are full of commas, so a separator must yield a header, or ids, to be believed."""
    tables, faults = [], []
    for separator in "\t;,|":
        try:
            tables.append(DelimitedText(file, options, separator))
        except UserError as fault:  # its quotes do not fit this separator
            faults.append(fault)
    for is_table in (_wide_header, _ids_beside_text, _other_header):
        for table in tables:
            if is_table(table.head):
                return list(table.rows())
    if faults:
        raise faults[0]
    return list(DelimitedText(file, options, "\x1f").rows())


def _other_header(rows: list[Row]) -> bool:
    first, *rest = [row for row in rows if filled(row)] or [[]]
    is_terse = len(first) > 1 and all(len(cell.split()) <= 2 for cell in first)
    return is_terse and bool(rest) and all(len(row) == len(first) for row in rest)


def _wide_header(rows: list[Row]) -> bool:
    return any(filled(row) > 1 and _places(row) for row in rows[:20])


def _ids_beside_text(rows: list[Row]) -> bool:
    used = [row for row in rows if filled(row)]
    numbered = [row for row in used if len(row) > 1 and re.fullmatch(r"\w{0,5}\d+(\.0)?:?", row[0])]
    return len(numbered) > len(used) / 2


def _from_table(name: str, rows: list[Row], problems: Problems) -> Iterator[FileJoke]:
    skip, places, width = _columns(name, rows)
    for number, row in enumerate(rows[skip:], skip + 1):
        if filled(row[width:]):
            problems.add(
                "Rows with more cells than there are columns (is a quote missing?)", [number]
            )
        elif filled(row):
            cells = [cell.removeprefix("'") for cell in row] if "key" in places else row
            joke = _joke(number, cells, places)
            yield joke if joke.id or "id" in places else replace(joke, id=str(number - skip))


def _columns(name: str, rows: list[Row]) -> tuple[int, dict[str, int], int]:
    """How many rows to skip, where the fields are, and how many cells a row may have."""
    headers = [(filled(row), -place) for place, row in enumerate(rows[:20]) if _places(row)]
    if headers:  # the widest, since a title may well be "Jokes"
        place = -max(headers)[1]
        return place + 1, _places(rows[place]), len(rows[place])
    if _ids_beside_text(rows):
        skip = next(n for n, row in enumerate(rows) if filled(row) > 1 and re.search(r"\d", row[0]))
        second = [row[1] for row in rows[: skip + 3] if len(row) > 1]
        if not any(NUMBER.fullmatch(cell) or name_of(cell) in HEADINGS["topic"] for cell in second):
            return skip, {"id": 0, "text": 1}, 2
    if any(filled(row[1:]) for row in rows):
        raise UserError(f'{name} has several columns, but none is headed "text" or "joke".')
    return 0, {"text": 0}, 1
