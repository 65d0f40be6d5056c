"""Lets the threads of a process share one statement, and one wait for the disk."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import orjson
from django.db import DatabaseError, connection

from jester.core.database import run_prepared, write_turn


@dataclass
class _Row:
    values: Sequence[int | None]
    stored: bool = False


class GroupedInsert:
    """Adds rows of integers, which begin with their two-part key."""

    def __init__(self, table: str, columns: Sequence[str]) -> None:
        # The rows go as JSON, so that one prepared statement serves any number of them.
        target, places = f"INSERT INTO {table} ({', '.join(columns)})", range(len(columns))
        lite = ", ".join(f"json_extract(value, '$[{place}]')" for place in places)
        postgres = ", ".join(f"(value ->> {place})::int8" for place in places)
        self._statements = {
            "sqlite": f"{target} SELECT {lite} FROM json_each(%s)",
            "postgresql": f"{target} SELECT {postgres} FROM jsonb_array_elements(%s::jsonb)",
        }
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
        values = orjson.dumps([list(row.values) for row in rows]).decode()
        run_prepared(self._statements[connection.vendor], values)
        for row in rows:
            row.stored = True
