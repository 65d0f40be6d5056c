"""What is wrong with a file's rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from jester.core.errors import UserError
from recommender.arrays import Array

SHOWN_ROWS = 5
OVERFLOW = "Rows with more cells than there are columns (is a separator left unquoted?)"


def _and_more(rows: list[int]) -> str:
    return ", …" if len(rows) > SHOWN_ROWS else ""


class Problems:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._rows: dict[str, list[int]] = {}
        self._examples: dict[str, str] = {}

    def add(self, what: str, rows: Sequence[int] | Array, example: str = "") -> None:
        if len(rows):
            self._examples.setdefault(what, example and f", such as {example[:40]!r}")
            self._counts[what] += len(rows)
            first = np.unique(rows)[: SHOWN_ROWS + 1].tolist()
            self._rows[what] = sorted({*self._rows.get(what, []), *first})[: SHOWN_ROWS + 1]

    def lines(self) -> list[str]:
        return [
            f"{what}: {self._counts[what]:,} ({'row' if len(rows) == 1 else 'rows'} "
            f"{', '.join(map(str, rows[:SHOWN_ROWS]))}{_and_more(rows)})"
            f"{self._examples[what]}"
            for what, rows in self._rows.items()
        ]

    def without(self, frame: pl.DataFrame, wrong: pl.Expr, what: str) -> pl.DataFrame:
        """Note the rows that are wrong in this way, and return the rest."""
        faulty = frame.filter(wrong)
        if faulty.is_empty():
            return frame
        self.add(what, faulty["row"].to_numpy(), faulty["text"][0] if "text" in faulty else "")
        return frame.filter(~wrong)

    def refuse_or_note(self, name: str, description: list[str], skip: bool) -> list[str]:
        """Refuse the file or, if the user chose to skip, add what was skipped to the notes."""
        if self._rows and not skip:
            raise UserError(
                "\n  ".join([f"{name} has problems, so nothing was stored.", *self.lines()])
                + "\n  ".join(["\nIt was read like this:", *description])
                + "\nMend the file, or leave these out with --skip-bad-rows."
            )
        return [*description, *(f"Skipped. {line}" for line in self.lines())]
