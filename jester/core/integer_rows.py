"""Moving millions of rows of integers between either database and NumPy."""

from collections.abc import Sequence

import numpy as np
from django.db import connection

from jester.core.database import is_sqlite
from recommender.arrays import Array

NULL = -(2**31)  # stands for NULL in an array of integers
ROWS_PER_STATEMENT = 200


def read_integers(
    expressions: Sequence[str], source: str, parameters: Sequence[int]
) -> list[Array]:
    """Each expression as an array. One long string per column is far faster than a row each."""
    join = "group_concat({})" if is_sqlite() else "string_agg(({})::text, ',')"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {', '.join(map(join.format, expressions))} FROM {source}", parameters
        )
        return [np.fromstring(text or "", dtype=np.int64, sep=",") for text in cursor.fetchone()]


def insert_integers(table: str, columns: dict[str, Array]) -> None:
    """Load rows in bulk. A column of nothing but NULL is left out."""
    columns = {name: column for name, column in columns.items() if (column != NULL).any()}
    if columns:
        load = _insert_many_at_a_time if is_sqlite() else _copy
        load(f"{table} ({', '.join(columns)})", columns)


def _insert_many_at_a_time(target: str, columns: dict[str, Array]) -> None:
    rows = np.column_stack(list(columns.values()))
    slots = (f"NULLIF(%s, {NULL})" if NULL in column else "%s" for column in columns.values())
    one_row, whole = f"({', '.join(slots)})", len(rows) - len(rows) % ROWS_PER_STATEMENT
    with connection.cursor() as cursor:
        for part, size in ((rows[:whole], ROWS_PER_STATEMENT), (rows[whole:], 1)):
            statement = f"INSERT INTO {target} VALUES {', '.join([one_row] * size)}"
            cursor.executemany(statement, part.reshape(-1, size * len(columns)).tolist())


def _copy(target: str, columns: dict[str, Array]) -> None:
    import polars

    statement = f"COPY {target} FROM STDIN (FORMAT csv, NULL '{NULL}')"
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(statement) as copy,
    ):
        copy.write(polars.DataFrame(columns).write_csv(include_header=False))
