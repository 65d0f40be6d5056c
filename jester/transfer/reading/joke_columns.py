"""Describing a table of jokes."""

import re

from jester.transfer.reading.description import NUMBER, Description, mostly, name_of, width_of
from jester.transfer.reading.options import JOKE_ROLES, Options
from jester.transfer.reading.tables import Row, Table

# For each role, its headings in order of preference.
HEADINGS = {
    "id": "jokeid jokeno jokenumber jokenr id itemid number no nr num sourceid",
    "text": "text joketext joke jokes body selftext content",
    "setup": "setup question title",
    "punchline": "punchline delivery answer",
    "topic": "topic category style type",
    "language": "language lang",
    "credit": "credit author by comedian",
    "status": "status",
    "gauge": "gauge",
    "key": "jokekey",
}
ADULT = re.compile(r"(is)?(adult|nsfw|explicit|over18|unsafe)|flags(nsfw|explicit|racist|sexist)?")
SAFE = re.compile(r"(is)?(safe|sfw|clean)")
TEXT_ROLES = ["setup", "text", "punchline"]
ID = re.compile(r"\w{0,5}\d+:?")
WORD_OR_TWO = re.compile(r"\w{1,20}( \w{1,20})?")
NAME_THEM = "Say what each column holds with --columns (such as --columns id,setup,punchline)."


def describe_jokes(table: Table, options: Options) -> Description:
    found = Description.as_stated(table, options) or _with_header(table)
    if options.columns:
        found.state_roles(options.columns, JOKE_ROLES)
    else:
        _assign_roles(found)
    texts = [
        cell for role in TEXT_ROLES for place in found.places(role) for cell in found.cells(place)
    ]
    if not {*found.roles} & {"setup", "text"}:
        found.doubt = found.doubt or f'No column is headed "text" or "joke". {NAME_THEM}'
    elif (
        texts
        and not found.places("key")
        and not mostly([re.search(r"[^\d\s.,;:|+-]", cell) for cell in texts])
    ):
        found.doubt = "Its jokes would be mere numbers. Is it a file of ratings?"
    return found


def _names_a_text(row: Row) -> bool:
    known = f"{HEADINGS['text']} {HEADINGS['setup']}".split()
    return any(name_of(cell) in known for cell in row) and all(
        len(cell.split()) < 6 for cell in row
    )


def _with_header(table: Table) -> Description:
    rows = {place: row for place, row in enumerate(table.head) if any(row)} or {0: []}
    first, *others = rows
    if headers := [place for place in rows if place < 20 and _names_a_text(rows[place])]:
        header = max(headers, key=lambda place: width_of(rows[place]))  # a title may be "Jokes"
        if width_of(rows[header]) > 1 or not any(map(_is_a_sentence, table.head[:header])):
            return Description(table, header, header + 1)
    numbered = [place for place, row in rows.items() if width_of(row) > 1 and ID.fullmatch(row[0])]
    if 2 * len(numbered) > len(rows) and not any(map(_is_a_sentence, table.head[: numbered[0]])):
        above = [place for place in rows if place < numbered[0] and width_of(rows[place]) > 1]
        return Description(table, max(above, default=None), numbered[0])
    found = Description(table, None, 0)
    is_terse = all(WORD_OR_TWO.fullmatch(cell) for cell in rows[first] if cell)
    if is_terse and others and width_of(rows[first]) > 1:
        return Description(table, first, first + 1)
    if is_terse and mostly([not WORD_OR_TWO.fullmatch(rows[place][0]) for place in others]):
        found.doubt = (
            f"Is {rows[first][0]!r} a header or a joke? "
            f"Give --header as {first + 1}, or as 0 for none."
        )
    return found


def _is_a_sentence(row: Row) -> bool:
    return any(len(cell.split()) > 3 and cell.endswith((".", "?", "!")) for cell in row)


def _assign_roles(found: Description) -> None:
    names = [name_of(heading) for heading in found.headings]
    if len(names) == 1:
        found.roles = ["text"]
    elif (
        len(names) == 2
        and not _names_a_text(names)
        and mostly([ID.fullmatch(cell) for cell in found.cells(0)])
    ):
        found.roles = ["id", "text"]
    for place, name in enumerate(names):
        if name == "joke" and "text" in names and all(map(NUMBER.fullmatch, found.cells(place))):
            names[place] = "jokeid"
        if ADULT.fullmatch(name) or SAFE.fullmatch(name):
            found.roles[place] = "safe" if SAFE.fullmatch(name) else "adult"
    for role, headings in HEADINGS.items():
        places = [
            place for each in headings.split() for place, name in enumerate(names) if name == each
        ]
        if role == "setup" and not {"body", "selftext"} & {*names} and found.places("text"):
            # Beside a whole joke, a title is mostly a label, unless it reads as the joke's start.
            places = [
                n
                for n in places
                if names[n] != "title"
                or mostly([_is_a_sentence([cell]) for cell in found.cells(n)])
            ]
        if role in TEXT_ROLES and any(sum(bool(row[n]) for n in places) > 1 for row in found.rows):
            found.doubt = f"More than one column could be the {role}. {NAME_THEM}"
        for place in places if role in TEXT_ROLES else places[:1]:
            found.roles[place] = role
