"""Every format that we read, as one kind of table of text."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import polars as pl
from python_calamine import CalamineError, CalamineWorkbook

from jester.core.errors import TooLargeError, UserError
from jester.transfer.reading import delimited
from jester.transfer.reading.files import MB, File, choose_part, open_zip
from jester.transfer.reading.options import Options

TEXT = {"", ".txt", ".text", ".dat", ".data", ".base", ".test", ".train"}
DELIMITED = {".csv", ".tsv", ".tab", ".psv"}
JSON = {".json", ".jsonl", ".ndjson"}
WORKBOOKS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
OTHER_FORMATS = {
    ".yaml": "YAML",
    ".yml": "YAML",
    ".md": "Markdown",
    ".py": "Python",
    ".docx": "Word",
}
MAX_IN_MEMORY, MAX_UNPACKED, MAX_CELLS = 100 * MB, 500 * MB, 12_000_000
HEAD_ROWS, FRAME_CELLS = 200, 500_000

Row = list[str]


class Table:
    def __init__(self, frames: Callable[[], Iterator[pl.DataFrame]], named: bool = False) -> None:
        """`named` says that the format names its columns. The names then come as row 0."""
        self._frames, self.named, self.separator = frames, named, ""
        first = next(self.frames(), pl.DataFrame({"row": []})).head(HEAD_ROWS).drop("row")
        self.head: list[Row] = [
            [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in row] for row in first.rows()
        ]

    def frames(self, skip: int = 0) -> Iterator[pl.DataFrame]:
        """With a column "row" for the number, and then "0", "1"…"""
        seen, first_number = 0, 0 if self.named else 1
        for frame in self._frames():
            cells = [
                pl.nth(n).cast(pl.String).str.strip_chars().fill_null("").alias(str(n))
                for n in range(frame.width)
            ]
            yield (
                frame.select(cells)
                .with_row_index("row", first_number + seen)
                .slice(max(skip - seen, 0))
            )
            seen += len(frame)

    @classmethod
    def of_rows(cls, rows: list[Any], named: bool = False) -> "Table":
        def frames() -> Iterator[pl.DataFrame]:
            schema = dict.fromkeys(map(str, range(len(rows[0]))), pl.String)
            for start in range(0, len(rows), step := FRAME_CELLS // len(schema) + 1):
                columns = [*zip(*rows[start : start + step], strict=True)]
                yield pl.DataFrame(columns, schema, orient="col", strict=False)

        return cls(frames, named)


def read_table(file: File, options: Options, hint: str, prose: bool = False) -> Table:
    """`hint` picks a sheet, and `prose` says that commas may be part of the text."""
    if file.suffix in TEXT | DELIMITED:
        opening, is_one_column = next(file.text(options.encoding)), options.columns == "text"
        if not opening.strip():
            raise UserError(f"{file.name} is empty.")
        prose = prose and "," not in options.columns
        separator = (
            delimited.WHOLE_LINES if is_one_column else delimited.separator_of(opening, prose)
        )
        table = Table(partial(delimited.frames, file, options.encoding, separator))
        table.separator = separator
        return table
    file.refuse_over(MAX_IN_MEMORY)
    file.stream.seek(0)
    if file.suffix in WORKBOOKS:
        return _sheet(file, options, hint)
    if file.suffix in JSON:
        return _json(file, "".join(file.text(options.encoding)))
    if file.suffix == ".parquet":
        return _parquet(file)
    raise UserError(
        f"{file.name} is a {OTHER_FORMATS.get(file.suffix, file.suffix)} file, which cannot be "
        "read. Save it as CSV, Excel, JSON or plain text (.txt)."
    )


def _refuse_too_many(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLargeError(f"Only CSV may have over {MAX_CELLS:,} cells. Save it as that.")


def _sheet(file: File, options: Options, hint: str) -> Table:
    if zipfile.is_zipfile(file.stream):
        with open_zip(file, MAX_UNPACKED):
            pass  # opening it refuses one that unpacks to too much
    file.stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file.stream)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise UserError(f"{file.name} is damaged, or is not a workbook: {error}.") from None
    filled = [name for name in sheets if sheets[name].height]
    sheet = sheets[choose_part(file.name, filled, options, hint)]
    _refuse_too_many(sheet.height * sheet.width)
    empty_rows_above = sheet.start[0] if sheet.start else 0  # kept, so that rows keep their numbers
    return Table.of_rows([[""] * sheet.width] * empty_rows_above + sheet.to_python())


def _parquet(file: File) -> Table:
    try:
        source = pl.scan_parquet(file.stream.read()).select(~pl.selectors.nested())
        names = source.collect_schema().names()
        _refuse_too_many(source.select(pl.len()).collect().item() * len(names))
        frame = source.collect()
    except pl.exceptions.PolarsError as error:
        raise UserError(f"{file.name} is damaged, or is not Parquet: {error}.") from None
    header = pl.DataFrame({name: [name] for name in names})
    return Table(
        partial(pl.concat([header, frame.cast(pl.String)]).iter_slices, FRAME_CELLS), named=True
    )


def _json(file: File, text: str) -> Table:
    entries: Any = []
    try:
        for line in [text] if file.suffix == ".json" else filter(str.strip, text.split("\n")):
            entries.append(json.loads(line))
    except (ValueError, RecursionError) as error:
        where = "" if file.suffix == ".json" else f" in row {len(entries) + 1}"
        raise UserError(f"{file.name} is not valid JSON{where}: {error}.") from None
    entries = entries[0] if file.suffix == ".json" else entries
    if isinstance(entries, dict):
        lists = [value for value in entries.values() if isinstance(value, list)]
        if len(lists) == 1:
            entries = lists[0]
        elif not lists and {"text", "joke", "setup"}.isdisjoint(map(str.casefold, entries)):
            entries = [{"id": key} | _fields(value) for key, value in entries.items()]
        elif not lists:
            entries = [entries]
    if not (isinstance(entries, list) and entries):
        raise UserError(f"{file.name} should hold one list, of texts or of objects.")
    records = [_fields(entry) for entry in entries]
    names = list({name: None for record in records for name in record})
    _refuse_too_many(len(records) * len(names))
    rows = ([record.get(name) for name in names] for record in records)
    return Table.of_rows([names or ["text"], *(row or [""] for row in rows)], named=True)


def _fields(entry: Any) -> dict[str, str]:
    """An object within it, such as {"flags": {"nsfw": true}}, gives names such as flags.nsfw."""
    fields = {}
    for name, value in (entry if isinstance(entry, dict) else {"text": entry}).items():
        for part, cell in (value if isinstance(value, dict) else {"": value}).items():
            cell = ", ".join(map(str, cell)) if isinstance(cell, list) else cell
            text = "" if cell is None else str(cell).encode(errors="ignore").decode()
            fields[f"{name.casefold()}.{part}".strip(".")] = text
    return fields
