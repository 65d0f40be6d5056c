"""The jokes in a file."""

import io
import re
from collections.abc import Callable

from jester.core.errors import TooLargeError, UserError
from jester.jokes.models import MAX_JOKES, Status
from jester.jokes.text import MAX_LENGTH, tidy
from jester.transfer.joke_import import FileJoke
from jester.transfer.reading import files
from jester.transfer.reading.delimited import separator_of
from jester.transfer.reading.description import Description
from jester.transfer.reading.html_text import plain_text
from jester.transfer.reading.joke_columns import TEXT_ROLES, describe_jokes
from jester.transfer.reading.options import Options
from jester.transfer.reading.problems import OVERFLOW, Problems
from jester.transfer.reading.tables import TEXT, Row, Table, read_table

MAX_FILE = 50 * files.MB
JOKES_HINT = r"joke|item|text"
JESTER_PAGE = re.compile(r"init(\d+)\.html$")
JESTER_JOKE = re.compile(r"<!--\s*begin of joke\s*-->(.*?)<!--\s*end of joke", re.DOTALL)
JESTER_ITEM = re.compile(r"^(\d+):[ \t]*\n", re.MULTILINE)
FORTUNE_MARK = re.compile(r"^%%?[ \t]*$", re.MULTILINE)
LONGEST = {"id": 100, "topic": 60, "language": 35, "credit": 200}
NO = {"", "0", "false", "f", "no", "n", "none", "null", "[]", "{}"}


def read_jokes(
    file: files.File, options: Options, show: Callable[[Description], None] = lambda _: None
) -> tuple[list[FileJoke], list[str]]:
    """The file's jokes as plain text, and notes on how it was read."""
    file.refuse_over(MAX_FILE)
    with files.unpacked(_without_jester_pages(file, options), options, JOKES_HINT) as inner:
        inner.refuse_over(MAX_FILE)
        show(found := describe_jokes(_table(inner, options), options))
        found.refuse_if_unclear(file.name)
        problems, by_id = Problems(), dict[str, FileJoke]()
        for frame in found.table.frames(found.skip):
            for number, *row in (row for row in frame.rows() if any(row[1:]) or found.table.named):
                joke = _joke(found, number, row)
                overflows = any(row[len(found.roles) :])
                if fault := OVERFLOW if overflows else _fault(joke, by_id.get(joke.id)):
                    problems.add(fault, [number])
                elif len(by_id) == MAX_JOKES:
                    raise TooLargeError(
                        f"{file.name} holds more than the limit of {MAX_JOKES:,} jokes."
                    )
                else:
                    by_id[joke.id] = joke
    notes = problems.refuse_or_note(file.name, found.lines(), options.skip_bad_rows)
    if not by_id:
        raise UserError(f"{file.name} holds no jokes.")
    return list(by_id.values()), notes


def _without_jester_pages(file: files.File, options: Options) -> files.File:
    """Berkeley's zip of pages becomes their later layout, in which all are in one text."""
    if file.suffix != ".zip":
        return file
    with files.open_zip(file, MAX_FILE) as archive:
        pages = {int(n): name for name in files.members(archive) for n in JESTER_PAGE.findall(name)}
        texts = {
            n: "".join(files.member(archive, pages[n]).text(options.encoding))
            for n in sorted(pages)
        }
    items = "".join(
        f"{n}:\n<p>{' '.join(''.join(JESTER_JOKE.findall(text)[:1]).split())}\n"
        for n, text in texts.items()
    )
    data = items.encode(options.encoding or "utf-8")
    return files.File("items.dat", len(data), io.BytesIO(data)) if pages else file


def _table(file: files.File, options: Options) -> Table:
    text = "".join(file.text(options.encoding)).strip() if file.suffix in TEXT else ""
    is_table = "," in options.columns or (
        not options.split and separator_of(text, prose=True) == "\t"
    )
    if JESTER_ITEM.match(text):
        _, *parts = JESTER_ITEM.split(text)
        return Table.of_rows(
            [("id", "text"), *zip(parts[::2], parts[1::2], strict=True)], named=True
        )
    if not text or is_table:
        return read_table(file, options, JOKES_HINT, prose=True)
    jokes = re.split(r"\n\s*\n", text)
    if options.split == "lines":
        jokes = text.split("\n")
    elif FORTUNE_MARK.search(text):
        jokes = FORTUNE_MARK.split(text)
    elif not options.split and _may_be_a_joke_a_line(text, len(jokes)):
        raise UserError(
            f"Is each line of {file.name} a joke, or each paragraph? Nothing was stored. Say which "
            "with --split (such as --split lines). If it is a table, end its name in .csv."
        )
    return Table.of_rows([["text"], *([joke] for joke in jokes if joke.strip())], named=True)


def _may_be_a_joke_a_line(text: str, n_paragraphs: int) -> bool:
    """One paragraph of several lines, or two long ones, as a title above a list makes."""
    n_breaks = text.count("\n")
    return (n_paragraphs == 1 and n_breaks >= 1) or (n_paragraphs == 2 and n_breaks >= 8)


def _joke(found: Description, number: int, row: Row) -> FileJoke:
    is_ours = bool(found.places("key"))

    def cells(*roles: str) -> Row:
        given = [row[place] for role in roles for place in found.places(role)]
        return (
            [cell.removeprefix("'") for cell in given]
            if is_ours and not found.table.named
            else given
        )

    def field(role: str) -> str:
        return tidy("".join(cells(role)))

    text = "\n".join(filter(None, cells(*TEXT_ROLES)))
    marks = [cell.casefold().removesuffix(".0") not in NO for cell in cells("adult")]
    marks += [cell.casefold().removesuffix(".0") in NO for cell in cells("safe") if cell]
    place = number if found.table.named else number - found.skip
    return FileJoke(
        row=number,
        text=tidy(text if is_ours or len(text) > 10 * MAX_LENGTH else plain_text(text)),
        id=field("id").removesuffix(":").removesuffix(".0") or str(place),
        details={"adult": any(marks), "language": field("language"), "credit": field("credit")},
        topic=field("topic"),
        status=field("status").casefold(),
        gauge=field("gauge") if is_ours else "",
        is_ours=is_ours,
    )


def _fault(joke: FileJoke, same_id: FileJoke | None) -> str:
    if not joke.text or (re.fullmatch(r"[-=*_~#]{3,}", joke.text) and not joke.is_ours):
        return "Jokes with no text"
    if len(joke.text) > MAX_LENGTH:
        return f"Jokes over the limit of {MAX_LENGTH:,} characters"
    for name, value in {"id": joke.id, "topic": joke.topic, **joke.details}.items():
        if len(str(value)) > LONGEST.get(name, 5):
            return f"Jokes whose {name} is over {LONGEST[name]} characters"
    if joke.is_ours and joke.status not in Status.values:
        return f"Statuses other than {', '.join(Status.values)}"
    return "Different jokes with the same id" if same_id and same_id.text != joke.text else ""
