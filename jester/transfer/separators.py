"""The separator that an export's file name asks for."""

from pathlib import Path

from jester.core.errors import UserError

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def separator_for(path: Path) -> str:
    if path.suffix.lower() not in SEPARATORS:
        raise UserError(f"Cannot write {path.name} in that format. End its name in .csv or .tsv.")
    return SEPARATORS[path.suffix.lower()]
