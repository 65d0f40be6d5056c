"""Lets the threads of a process share one statement, and one wait for the disk."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.db import DatabaseError

from jester.core.database import run_prepared, write_turn


@dataclass
class _Row:
    values: Sequence[int | None]
    stored: bool = False


class GroupedInsert:
    """`statement` has {} in the place of its rows, which begin with their two-part key."""

    def __init__(self, statement: str) -> None:
        self._statement = statement
        self._waiting: deque[_Row] = deque()
        self._leading = threading.Lock()

    def store(self, values: Sequence[int | None]) -> None:
        """Durable once this returns. Never call it in a transaction: it commits for others too."""
        self._waiting.append(row := _Row(values))
        with self._leading:
            if not row.stored:
                with write_turn():
                    self._store_waiting()
                    if not row.stored:  # alone, so that an error reaches only its own request
                        self._execute([row])

    def _store_waiting(self) -> None:
        group = [self._waiting.popleft() for _ in range(len(self._waiting))]
        if len(group) > 1:
            with suppress(DatabaseError):
                # In key order, or two processes could each hold a row that the other wants.
                self._execute(sorted(group, key=lambda row: tuple(row.values[:2])))

    def _execute(self, rows: list[_Row]) -> None:
        slots = [f"({', '.join(['%s'] * len(rows[0].values))})"] * len(rows)
        values = [value for row in rows for value in row.values]
        run_prepared(self._statement.format(", ".join(slots)), values)
        for row in rows:
            row.stored = True
