"""CSV and its relatives: finding the separator, and handing Polars what it can parse."""

import re
from collections import Counter
from collections.abc import Iterator

import polars as pl

from jester.core.errors import TooLargeError, UserError
from jester.transfer.reading.files import MB, READ_SIZE, File

# Titles, prose and decimals are full of commas and spaces, so those must do better to win.
SEPARATORS = {"\t": 5, ";": 5, "::": 5, "|": 5, ",": 4, " ": 1}
WHOLE_LINES = "\x1f"  # a separator that no text has
LOOSE_QUOTE = "\uf8fe"  # stands in, during parsing, for a quote that is part of the text
MAX_COLUMNS = 50_000


def _quoted(separator: str, padding: str = "") -> str:
    mark = re.escape(separator)
    return rf'(?m)(?:^|(?<={mark})){padding}("(?:[^"]++|"")*+"){padding}(?={mark}|$)'


def _widths(text: str, separator: str, prose: bool = False) -> list[int]:
    """Of the lines that are not empty. In prose, a line that reads as a sentence counts as one."""
    lines = re.sub(_quoted(separator, "" if separator == " " else " *"), "x", text).split("\n")
    rows = [line.split(None if separator == " " else separator) for line in lines if line.strip()]
    return [
        1
        if prose and len(first.split()) > 2 and all(cell[:1] == " " for cell in rest)
        else 1 + len(rest)
        for first, *rest in rows
    ]


def separator_of(opening: str, prose: bool) -> str:
    """The one that splits most lines alike. Jokes may well have none, and it is never a space."""
    lines = opening[: MB // 4].split("\n")[:200]
    tabbed = [line for line in lines[:-1] or lines if "\t" in line.strip()]
    if tabbed and all(re.fullmatch(r"([^\t]+\t\t){2}[^\t]+", line) for line in tabbed):
        return "\t\t"  # Jester 2's. In a matrix, two tabs are an empty cell.
    fits = {WHOLE_LINES: 0}
    for separator, weight in SEPARATORS.items():
        widths = _widths("\n".join(lines), separator, prose)
        split = [width for width in widths if width > 1]
        under_titles = len(widths) - widths.index(split[0]) if split else 1
        is_a_table = separator != " " and len(split) >= max(0.8 * under_titles, min(len(widths), 2))
        if split and (is_a_table or not prose):
            fits[separator] = weight * max(Counter(split).values())
    return max(fits, key=fits.__getitem__)


def frames(file: File, encoding: str, separator: str) -> Iterator[pl.DataFrame]:
    """Of text, with one column more than the first rows have, to show any later row's excess."""
    mark = separator if len(separator) == 1 else WHOLE_LINES
    names, rows_before = list[str](), 0
    for block in _blocks(file, encoding):
        if separator == " ":
            block = re.sub(r"(?m)^ +| +$| +(?= )", "", block)
        block = block.replace(separator, mark)
        if has_loose_quotes := '"' in block and '"' in re.sub(_quoted(mark), "", block):
            block = _without_loose_quotes(file.name, block, mark, rows_before)
        names = names or [
            str(place) for place in range(max(_widths(block[:MB], mark), default=0) + 1)
        ]
        if len(names) > MAX_COLUMNS:
            raise TooLargeError(f"A table is limited to {MAX_COLUMNS:,} columns.")
        text, schema = f"{mark.join(names)}\n{block}".encode(), dict.fromkeys(names, pl.String)
        frame = pl.read_csv(text, separator=mark, schema=schema, truncate_ragged_lines=True)
        yield (
            frame.select(pl.all().str.replace_all(LOOSE_QUOTE, '"')) if has_loose_quotes else frame
        )
        rows_before += len(frame)


def _without_loose_quotes(name: str, block: str, mark: str, rows_before: int) -> str:
    field = _quoted(mark, "" if mark == " " else " *")
    block = re.sub(f'{field}|"', lambda found: found[1] or LOOSE_QUOTE, block)
    # A cell may open with speech, but one quote alone at its start was meant to be closed.
    rows = re.sub(_quoted(mark), "x", block)
    if unclosed := re.search(f"(?m)(^|{re.escape(mark)}){LOOSE_QUOTE}[^{LOOSE_QUOTE}\n]*$", rows):
        row = rows_before + rows.count("\n", 0, unclosed.start()) + 1
        raise UserError(f"{name} has a quote in row {row} that is never closed.")
    return block


def _blocks(file: File, encoding: str) -> Iterator[str]:
    """Whole lines, cut only outside quotes."""
    text = ""
    for piece in file.text(encoding):
        text += piece
        if len(text) < READ_SIZE // 2:
            continue
        cut = text.rfind("\n") + 1
        for _ in range(100):
            if text.count('"', 0, cut) % 2 == 0:
                break
            cut = text.rfind("\n", 0, text.rfind('"', 0, cut)) + 1
        if cut == 0 and len(text) > 4 * READ_SIZE:
            raise TooLargeError(f"{file.name} has a line over 16 MB, or an unclosed quote.")
        if cut:
            yield text[:cut]
            text = text[cut:]
    yield text
