"""Describing a table of ratings: one in each row, or a matrix with a rater or a joke in each."""

import re
from collections.abc import Callable

from jester.transfer.reading.description import NUMBER, Description, mostly, name_of, width_of
from jester.transfer.reading.options import LEFT_OUT, RATING_ROLES, Options
from jester.transfer.reading.tables import Row, Table

PEOPLE = (
    "rater|user|person|respondent|response|participant|student|visitor|customer|reviewer|subject"
)
THINGS = "joke|item|movie|film|book|product|song|track|game|anime"
# For each role, its headings in order of preference.
HEADINGS = {
    "rater": [rf"({PEOPLE})id|uid", rf"({PEOPLE})(name|number|no)?"],
    "joke": [rf"({THINGS})id|[ij]id|isbn|asin", rf"({THINGS})(number|no)?", rf"(?!{PEOPLE})\w+id"],
    "rating": [r"(\w*rating)|value|score|stars|funniness"],
}
OUR_EXPORT = {
    "jokekey": "key",
    "flagged": "flagged",
    "gauge": "gauge",
    "topicid": "topic",
    "length": "length",
}
NOT_A_JOKE = re.compile(
    rf"({PEOPLE})?(id|name|number|no)?|uid|email(address)?|time(stamp)?|date|count|n"
)
NUMBERED_JOKE = re.compile(r"(?:joke|item|question|j|q)?[ _#.-]*0*(\d+)", re.IGNORECASE)
BLANKS = ["", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"]
JESTER_BLANK = 99
JOKE_TEXT_LENGTH = 30  # a heading this long, over numbers, is taken to be a joke
NAME_THEM = (
    "Say what each column holds with --columns (such as --columns rater,joke,-,rating), "
    "or choose a --layout."
)

IsJoke = Callable[[str], bool]


def describe_ratings(table: Table, options: Options, is_joke: IsJoke) -> Description:
    found = Description.as_stated(table, options) or _with_header(table)
    if _lacks_a_heading_for_row_names(found):
        found.headings, found.roles = ["", *found.headings], [LEFT_OUT, *found.roles]
    width = len(found.roles)
    if options.columns:
        found.state_roles(options.columns, RATING_ROLES)
        if not (found.places("rater") and found.places("joke")):  # a matrix goes on as it began
            stated = options.columns.count(",") + 1
            found.roles[stated:] = found.roles[stated - 1 : stated] * (width - stated)
    elif not _named_roles(found, options):
        _roles_by_shape(found, options.layout, is_joke)
    raters, jokes, ratings = (len(found.places(role)) for role in ("rater", "joke", "rating"))
    if raters > 1 or jokes > 1 or ratings == 0 or (raters == jokes == 1 and ratings > 1):
        found.doubt = found.doubt or f"Which are the rater, the joke and the rating? {NAME_THEM}"
    return found


def _is_value(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or cell.casefold() in BLANKS


def _headed(role: str, row: Row) -> list[int]:
    found = (
        [n for n, cell in enumerate(row) if re.fullmatch(each, name_of(cell))]
        for each in HEADINGS[role]
    )
    return next(filter(None, found), [])


def _with_header(table: Table) -> Description:
    """The header is the last row of words above the numbers, or a row that numbers the jokes."""
    header, usual = None, sorted(map(width_of, table.head))[len(table.head) * 3 // 4]
    for place, row in enumerate(table.head):
        if all(_headed(role, row) for role in HEADINGS):
            return Description(table, place, place + 1)
    for place, row in enumerate(table.head):
        if any(cell.startswith('{"ImportId"') for cell in row):  # Qualtrics's third
            return Description(table, header, place + 1)
        is_title = width_of(row) < 2 or (
            2 * width_of(row) <= usual and not NUMBER.fullmatch(row[0])
        )
        if is_title or all(cell.casefold() in BLANKS for cell in row[1:]):
            continue
        if any(map(NUMBER.fullmatch, row)) and not _numbers_the_jokes(row, header):
            break
        header = place
    if header is not None:
        return Description(table, header, header + 1)
    found = Description(table, None, place)
    if _may_be_a_header(table.head[place], found.rows[1:]):
        found.doubt = (
            f"Is row {place + 1} a header or ratings? "
            f"Give --header as {place + 1}, or as 0 for none."
        )
    return found


def _numbers_the_jokes(row: Row, header: int | None) -> bool:
    labels = [cell for cell in row[1:] if cell]
    are_labels = len({*labels}) == len(labels) and not any(
        NUMBER.fullmatch(cell) and not cell.isdigit() for cell in labels
    )
    if row[0]:
        return are_labels and bool(NOT_A_JOKE.fullmatch(name_of(row[0]) or "?"))
    return are_labels and header is None and len(labels) == width_of(row) - 1


def _may_be_a_header(row: Row, below: list[Row]) -> bool:
    """As pandas numbers its columns, or a word above numbers with only whole numbers beside it."""
    row = row[: width_of(row)]
    if row in ([str(n) for n in range(first, first + len(row))] for first in (0, 1)):
        return len(row) > 2 and not (row[0] == "1" and _are_triples(below or [row]))
    is_odd_one = (
        not _is_value(row[0]) and below and all(NUMBER.fullmatch(each[0]) for each in below)
    )
    return bool(
        is_odd_one and len(row) > 3 and all(map(str.isdigit, row[1:])) and not _are_triples([row])
    )


def _lacks_a_heading_for_row_names(found: Description) -> bool:
    """As R's write.table does. With commas, the same shape may come of decimal commas."""
    is_one_wider = [width_of(row) == len(found.headings) + 1 for row in found.rows]
    return (
        found.table.separator in (" ", "\t")
        and len({*found.cells(0)}) == len(found.rows) > 0
        and all(is_one_wider)
    )


def _named_roles(found: Description, options: Options) -> bool:
    """For a rating in each row. Whether the headings say, or even begin to say, that it is so."""
    places = {role: _headed(role, found.headings) for role in HEADINGS}
    if options.layout or not (places["rating"] or (places["rater"] and places["joke"])):
        return options.layout == "rows" and all(places.values()) and _named_roles(found, Options())
    if not all(places.values()) and any(map(NUMBERED_JOKE.fullmatch, found.headings)):
        return False
    names = [name_of(heading) for heading in found.headings]
    if "jokekey" in names:
        found.roles = [OUR_EXPORT.get(name, LEFT_OUT) for name in names]
    for role, fitting in places.items():
        if len(fitting) == 1:
            found.roles[fitting[0]] = role
        else:
            found.doubt = (
                f"It has {'more than one' if fitting else 'no'} {role} column. {NAME_THEM}"
            )
    return True


def _roles_by_shape(found: Description, layout: str, is_joke: IsJoke) -> None:
    width, is_bare = len(found.roles), found.header is None
    fits = {"rows": is_bare and _are_triples(found.rows), "jester": _counts_come_first(found)}
    if not layout and all(fits.values()):
        found.doubt = f"Is the first column a rater, or a count as in Jester's matrix? {NAME_THEM}"
    if layout == "rows" or (not layout and fits["rows"]):
        width = (
            max(sorted(map(width_of, found.rows))[len(found.rows) // 2], 3) if is_bare else width
        )
        found.headings[width:] = []
        found.state_roles("rater,joke,rating", RATING_ROLES)
    elif layout == "jester" or (not layout and fits["jester"]):
        # A delimited table is read with one spare column, to show a row that has too many.
        n_columns = len(found.table.head[0]) - (1 if found.table.separator else 0)
        found.state_roles("count" + ",rating" * (n_columns - 1), RATING_ROLES)
        if not all(map(NUMBERED_JOKE.fullmatch, found.headings[1:])):
            found.headings = [""] * len(found.roles)
    elif is_bare:
        found.roles = ["rating" if layout else LEFT_OUT] * width
    elif (
        _headed("joke", found.headings[:1]) and not _headed("rater", found.headings) and not layout
    ):
        are_people = all(
            re.fullmatch(rf"({PEOPLE}|u|r|p)?\d+", name_of(cell)) for cell in found.headings[1:]
        )
        found.roles = ["joke"] + ["rating" if are_people else LEFT_OUT] * (width - 1)
    else:
        _matrix_roles(found, is_joke, any_heading=bool(layout))


def _matrix_roles(found: Description, is_joke: IsJoke, any_heading: bool) -> None:
    for place, heading in enumerate(found.headings):
        if NUMBERED_JOKE.fullmatch(heading) or is_joke(heading):
            found.roles[place] = "rating"
        elif any_heading or len(heading) >= JOKE_TEXT_LENGTH:
            may_be_a_joke = not NOT_A_JOKE.fullmatch(name_of(heading))
            if may_be_a_joke and all(map(_is_value, found.cells(place))):
                found.roles[place] = "rating"
    ids = [place for place, heading in enumerate(found.headings) if name_of(heading) == "id"]
    for place in (_headed("rater", found.headings) or ids)[:1]:
        found.roles[place] = "rater"


def _are_triples(rows: list[Row]) -> bool:
    def fits(row: Row) -> bool:
        if (
            width_of(row) not in (3, 4)
            or not row[1]
            or (NUMBER.fullmatch(row[1]) and not row[1].isdigit())
        ):
            return False
        return width_of(row) == 3 or not NUMBER.fullmatch(row[3]) or len(row[3]) > 7  # a time

    return mostly([fits(row) for row in rows])


def _counts_come_first(found: Description) -> bool:
    def is_counted(row: Row) -> bool:
        rated = (
            NUMBER.fullmatch(cell) and not re.fullmatch(rf"{JESTER_BLANK}([.,]0*)?", cell)
            for cell in row[1:]
        )
        return row[0] == str(sum(map(bool, rated)))

    counted = [is_counted(row) for row in found.rows]
    if _headed("rater", found.headings[:1]) or _are_triples(found.rows):
        return len(counted) > 2 and all(counted)
    return mostly(counted)
