"""Delimited text and spreadsheets, as one kind of table of strings."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Protocol

import polars as pl
from python_calamine import CalamineError, CalamineWorkbook

from jester.core.errors import TooLargeError, UserError
from jester.transfer.files import MB, READ_SIZE, WORKBOOKS, File, choose_part, open_zip
from jester.transfer.options import Options

HEAD_ROWS = 200
MAX_COLUMNS = 50_000
MAX_WORKBOOK, MAX_WORKBOOK_UNPACKED, MAX_CELLS = 100 * MB, 500 * MB, 12_000_000
FRAME_CELLS = 500_000
# In order of preference: a semicolon outranks the commas in its file's decimals.
SEPARATORS = ["\t", ";", "::", ",", "|", " "]

Row = list[str]


class Table(Protocol):
    head: list[Row]  # its first rows

    def rows(self) -> Iterator[Row]: ...

    def frames(self, skip: int, width: int) -> Iterator[tuple[pl.DataFrame, float]]:
        """After `skip` rows: columns "0" to str(width), and "row"; and the share that is read."""


def open_table(file: File, options: Options, hint: str) -> Table:
    return Sheet(file, options, hint) if file.suffix in WORKBOOKS else DelimitedText(file, options)


def name_of(cell: str) -> str:
    """A heading without its case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.casefold())


def filled(row: Row) -> int:
    return sum(map(bool, row))


def _schema(width: int) -> dict[str, type[pl.String]]:
    if width > MAX_COLUMNS:
        raise TooLargeError(f"A table is limited to {MAX_COLUMNS:,} columns.")
    return {str(column): pl.String for column in range(width + 1)}  # one more shows an overflow


class DelimitedText:
    def __init__(self, file: File, options: Options, separator: str = "") -> None:
        self._file, self._encoding = file, options.encoding
        opening = next(self._blocks(), "")[:MB]
        if not opening.strip():
            raise UserError(f"{file.name} is empty.")
        self._separator = separator or max(SEPARATORS, key=lambda each: _fit(opening, each))
        # Jester 2 puts two tabs between fields. In a matrix, two tabs are an empty cell.
        lines = [line for line in opening.split("\n")[:HEAD_ROWS] if "\t" in line.strip()]
        if lines and all(
            re.fullmatch(r"([^\t]+\t\t){2}[^\t]+", line) for line in lines[:-1] or lines
        ):
            self._separator = "\t\t"
        self.head = list(islice(self.rows(), HEAD_ROWS))

    def _blocks(self) -> Iterator[str]:
        """Whole lines, cut only outside quotes."""
        text = ""
        for piece in self._file.text(self._encoding):
            text += piece
            if len(text) < READ_SIZE // 2:
                continue
            cut = text.rfind("\n") + 1
            for _ in range(100):
                if text.count('"', 0, cut) % 2 == 0:
                    break
                cut = text.rfind("\n", 0, text.rfind('"', 0, cut)) + 1
            if cut == 0 and len(text) > 4 * READ_SIZE:
                raise TooLargeError(
                    f"{self._file.name} has a line over 16 MB, or an unclosed quote."
                )
            if cut:
                yield text[:cut]
                text = text[cut:]
        yield text

    def _reader(self, lines: io.StringIO) -> Iterator[Row]:
        try:
            yield from _records(lines, self._separator)
        except csv.Error as error:
            raise UserError(
                f"{self._file.name} has a misplaced or unclosed quote: {error}."
            ) from None

    def rows(self) -> Iterator[Row]:
        for block in self._blocks():
            yield from self._reader(io.StringIO(_single(block, self._separator)))

    def frames(self, skip: int, width: int) -> Iterator[tuple[pl.DataFrame, float]]:
        schema, next_row, mark = _schema(width), skip + 1, _mark(self._separator)
        for block in self._blocks():
            block = _single(block, self._separator)
            if skip:
                lines = io.StringIO(block)
                list(islice(self._reader(lines), skip))
                block, skip = lines.read(), 0
            text = f"{mark.join(schema)}\n{block}".encode()
            try:
                frame = pl.read_csv(text, separator=mark, schema=schema, truncate_ragged_lines=True)
            except pl.exceptions.PolarsError:
                raise UserError(f"{self._file.name} has a misplaced or unclosed quote.") from None
            yield frame.with_row_index("row", next_row), self._file.stream.tell() / self._file.size
            next_row += len(frame)


def _mark(separator: str) -> str:
    return separator if len(separator) == 1 else "\x1f"


def _single(text: str, separator: str) -> str:
    """The text with one character between fields."""
    if separator == " ":
        return re.sub(r"(?m)^ +| +$| +(?= )", "", text)
    return text.replace(separator, _mark(separator)) if len(separator) > 1 else text


def _records(lines: io.StringIO, separator: str) -> Iterator[Row]:
    for row in csv.reader(lines, delimiter=_mark(separator), skipinitialspace=True, strict=True):
        yield [cell.strip() for cell in row]


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of fields."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        lines = io.StringIO(_single(text[: MB // 8], separator))
        widths.update(len(row) for row in islice(_records(lines, separator), HEAD_ROWS))
    agreeing = max((count for width, count in widths.items() if width > 1), default=0)
    # Titles and prose are full of commas and spaces, so those must do clearly better to win.
    return agreeing * {" ": 1, ",": 4}.get(separator, 5)


class Sheet:
    def __init__(self, file: File, options: Options, hint: str) -> None:
        file.refuse_over(MAX_WORKBOOK)
        if zipfile.is_zipfile(file.stream):
            with open_zip(file, MAX_WORKBOOK_UNPACKED):
                pass
        file.stream.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(file.stream)
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in book.sheet_names
            }
        except CalamineError as error:
            raise UserError(f"{file.name} is damaged, or is not a workbook: {error}.") from None
        used = [name for name, sheet in sheets.items() if sheet.height]
        sheet = sheets[choose_part(file.name, used, options, hint)]
        top, _ = sheet.start or (0, 0)
        if sheet.height * sheet.width > MAX_CELLS:
            raise TooLargeError(f"A sheet is limited to {MAX_CELLS:,} cells. Save it as CSV.")
        self._cells: list[list[Any]] = [[""] * sheet.width] * top + sheet.to_python()
        self.head = list(islice(self.rows(), HEAD_ROWS))

    def rows(self) -> Iterator[Row]:
        for row in self._cells:
            yield [f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row]

    def frames(self, skip: int, width: int) -> Iterator[tuple[pl.DataFrame, float]]:
        step = max(FRAME_CELLS // width, 1)
        for start in range(skip, len(self._cells), step):
            columns = [*zip(*self._cells[start : start + step], strict=True)]
            columns += [("",) * len(columns[0])] * (width + 1 - len(columns))
            frame = pl.DataFrame(columns[: width + 1], _schema(width), orient="col", strict=False)
            yield frame.with_row_index("row", start + 1), start / len(self._cells)
