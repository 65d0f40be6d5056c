"""What is wrong with a file's rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from jester.core.errors import UserError
from recommender.arrays import Array

SHOWN_ROWS = 5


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
            f"{', '.join(map(str, rows[:SHOWN_ROWS]))}{', …' * (len(rows) > SHOWN_ROWS)})"
            f"{self._examples[what]}"
            for what, rows in self._rows.items()
        ]

    def settle(self, name: str, skip: bool) -> list[str]:
        """Refuse the file, or, if the user chose to skip, say what was left out."""
        if self._rows and not skip:
            raise UserError(
                "\n  ".join([f"{name} has problems, so nothing was stored.", *self.lines()])
                + "\nMend the file, or leave these out with --skip-bad-rows."
            )
        return [f"Left out. {line}" for line in self.lines()]
