"""Working out how a table of ratings is laid out, or saying why that cannot be done."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from jester.core.errors import UserError
from jester.transfer.options import Options
from jester.transfer.tables import Row, filled, name_of

PEOPLE = "rater|user|person|respondent|response|participant|student|visitor|customer"
HEADINGS = {
    "rater": re.compile(rf"({PEOPLE})(id|name|number|no)?|uid"),
    "joke": re.compile(r"(joke|item|movie)(id|number|no)?|[ij]id"),
    "rating": re.compile(r"rating|value|score|stars"),
}
ANY_ID_HEADING = re.compile(
    rf"({PEOPLE})?(id|name|number|no)?|uid|email(address)?|time(stamp)?|date"
)
NUMBERED_JOKE = re.compile(r"(?:joke|item|question|j|q)?[ _#.-]*0*(\d+)", re.IGNORECASE)
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
BLANKS = ["", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"]
JESTER_BLANK = 99
JOKE_TEXT_LENGTH = 30  # a heading this long, over numbers, is taken to be a joke


@dataclass(frozen=True)
class RowsLayout:
    skip: int
    width: int
    rater: int
    joke: int
    rating: int
    key: int | None = None  # our own exports name each joke by its text's key too

    description = "one rating per row"


@dataclass(frozen=True)
class MatrixLayout:
    skip: int
    width: int
    jokes: dict[int, str]  # each joke column's label
    rater: int | None = None
    is_jester: bool = False
    ignored: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        return "Jester's matrix" if self.is_jester else "one rater per row"


Layout = RowsLayout | MatrixLayout
IsJoke = Callable[[str], bool] | None  # None where there is no catalogue to ask


def detect(name: str, head: list[Row], options: Options, is_joke: IsJoke) -> Layout:
    if options.layout in ("", "rows") and not options.columns:
        for place, row in enumerate(head):
            if layout := _named_columns(name, row, place + 1):
                return layout
    start = _first_row(name, head)
    first, body = head[start], [row for row in head[start:] if filled(row)]
    width = max(len(_trimmed(row)) for row in body)
    if options.columns:
        return _stated_columns(options.columns, first, start, width)
    has_header = _is_header(first, body[1:])
    data = body[has_header:]
    skip = start + has_header
    if options.layout == "rows" or (not options.layout and not has_header and _are_triples(data)):
        return RowsLayout(skip, max(_usual_width(data), 3), 0, 1, 2)
    if options.layout == "jester" or (not options.layout and _counts_come_first(first, data)):
        width = max(width, *map(len, body))
        headed = has_header and all(map(NUMBERED_JOKE.fullmatch, first[1:]))
        labels = first[1:] if headed else map(str, range(1, width))
        return MatrixLayout(skip, width, dict(enumerate(labels, 1)), is_jester=True)
    if has_header:
        return _headed_matrix(name, first, data, skip, is_joke)
    if options.layout == "matrix":
        return MatrixLayout(skip, width, {place: str(place + 1) for place in range(width)})
    raise UserError(
        f"{name} has no header, and its columns are neither rater, joke, rating nor Jester's "
        "matrix. Name them, as in --columns joke,rater,rating, or use --layout matrix or jester."
    )


def _named_columns(name: str, row: Row, skip: int) -> RowsLayout | None:
    names = [name_of(cell) for cell in row]
    found = {
        role: [place for place, heading in enumerate(names) if pattern.fullmatch(heading)]
        for role, pattern in HEADINGS.items()
    }
    if not all(found.values()):
        return None
    chosen = []
    for role, places in found.items():
        places = [place for place in places if names[place].endswith("id")] or places
        if len(places) > 1:
            raise UserError(
                f"{name} has more than one {role} column: {', '.join(row[n] for n in places)}. "
                "Say which is which, as in --columns rater,joke,-,rating."
            )
        chosen.append(places[0])
    key = names.index("jokekey") if "jokekey" in names else None
    return RowsLayout(skip, len(row), chosen[0], chosen[1], chosen[2], key)


def _stated_columns(columns: str, first: Row, start: int, width: int) -> RowsLayout:
    roles = [name_of(role) for role in columns.split(",")]
    if any(roles.count(role) != 1 for role in HEADINGS):
        raise UserError("--columns needs rater, joke and rating once each, and - for any other.")
    rater, joke, rating = map(roles.index, HEADINGS)
    has_header = filled(first) > 2 and not any(map(NUMBER.fullmatch, first))
    return RowsLayout(start + has_header, max(width, len(roles)), rater, joke, rating)


def _usual_width(rows: list[Row]) -> int:
    widths = [len(row) for row in rows]
    return max(widths, key=widths.count, default=0)


def _first_row(name: str, head: list[Row]) -> int:
    """Past empty rows, and titles: rows of words that do not span the table."""
    width = _usual_width([_trimmed(row) for row in head if filled(row) > 1][-50:])
    fullest = max(map(filled, head))
    for place, row in enumerate(head):
        spans = len(row) >= width and (2 * filled(row) > fullest or any(map(NUMBER.fullmatch, row)))
        if filled(row) > 1 and (spans or NUMBER.fullmatch(row[0])):
            return place
    raise UserError(f"{name} holds no table: no row has two cells or more.")


def _trimmed(row: Row) -> Row:
    return row[: max(place for place, cell in enumerate(row) if cell) + 1]


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or cell.casefold() in BLANKS


def _is_header(row: Row, below: list[Row]) -> bool:
    """One bad cell must not pass a row of ratings off as a header, which would drop it unseen."""
    if NUMBER.fullmatch(row[0]):
        return False
    only_labels = all(cell.isdigit() or not NUMBER.fullmatch(cell) for cell in row)
    over_numbers = below and all(NUMBER.fullmatch(each[0]) for each in below)
    if row[0] and len(row) > 3 and only_labels and over_numbers:
        return True
    if ANY_ID_HEADING.fullmatch(name_of(row[0])) and (row[0] or all(map(str.isdigit, row[1:]))):
        return True
    words = [not _is_value(cell) for cell in row[1:] if cell]
    # Where ratings have a row each, the ids may be words and a fourth column a date.
    return all(words[:2]) if len(words) <= 3 else sum(words) > len(words) / 2


def _are_triples(rows: list[Row]) -> bool:
    def fits(row: Row) -> bool:
        if len(row) not in (3, 4) or (NUMBER.fullmatch(row[1]) and not _is_id_number(row[1])):
            return False
        return len(row) == 3 or not NUMBER.fullmatch(row[3]) or len(row[3]) > 7  # a time

    fitting = sum(fits(_trimmed(row)) for row in rows)
    return fitting > len(rows) / 2 and not (len(rows) > 3 and _counted(rows) == 1)


def _is_id_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+([.,]0+)?", cell))


def _counted(rows: list[Row]) -> float:
    """The share of rows whose first cell counts the ratings in the rest."""

    def number(cell: str) -> float | None:
        return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else None

    counts = (sum(number(cell) not in (None, JESTER_BLANK) for cell in row[1:]) for row in rows)
    return sum(number(row[0]) == n for row, n in zip(rows, counts, strict=True)) / (len(rows) or 1)


def _counts_come_first(first: Row, rows: list[Row]) -> bool:
    named_as_id = bool(first[0] and ANY_ID_HEADING.fullmatch(name_of(first[0])))
    return _counted(rows) >= (1 if named_as_id else 0.6) and (len(rows) > 2 or not named_as_id)


def _headed_matrix(name: str, header: Row, rows: list[Row], skip: int, is_joke: IsJoke) -> Layout:
    ids = [
        n for n, cell in enumerate(header) if cell and HEADINGS["rater"].fullmatch(name_of(cell))
    ]
    ids = [n for n in ids if name_of(header[n]).endswith("id")] or ids
    ids = ids or [n for n, cell in enumerate(header) if name_of(cell) == "id"]

    def holds_joke(place: int, heading: str) -> bool:
        plain = name_of(heading) or "?"
        if not heading or any(
            each.fullmatch(plain) for each in [ANY_ID_HEADING, *HEADINGS.values()]
        ):
            return False
        if NUMBERED_JOKE.fullmatch(heading) or (is_joke and is_joke(heading)):
            return True
        numeric = all(_is_value(row[place]) for row in rows if place < len(row))
        return numeric and (is_joke is None or len(heading) >= JOKE_TEXT_LENGTH)

    jokes = {place: heading for place, heading in enumerate(header) if holds_joke(place, heading)}
    if not jokes:
        raise UserError(
            f"{name} has the headings {', '.join(header[:8])}, which are neither rater, joke and "
            "rating, nor jokes' ids or texts. Name its columns, as in --columns rater,joke,rating."
        )
    ignored = [
        cell for n, cell in enumerate(header) if cell and n not in jokes and n not in ids[:1]
    ]
    return MatrixLayout(skip, len(header), jokes, ids[0] if ids else None, ignored=ignored)
