"""The few things that SQLite and PostgreSQL do differently."""

import fcntl
import os
import select
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.signals import connection_created
from django.dispatch import receiver


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


@contextmanager
def file_lock(path: str) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def write_turn() -> AbstractContextManager[None]:
    """Queue for SQLite's one writer's place. Its own way, sleep and retry, starves some writers."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "sqlite" or database.in_atomic_block:
        return nullcontext()
    return file_lock(f"{database.settings_dict['NAME']}-turn")


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that writes: the one way to begin one. It also serves as a decorator."""
    with write_turn(), transaction.atomic():
        yield


@receiver(connection_created)
def prepare_nothing_behind_a_pooler(connection: Any, **_: Any) -> None:
    """PgBouncer makes up the process id that it reports, and may lose a prepared statement."""
    if connection.vendor == "postgresql":
        link = connection.connection
        if link.execute("SELECT pg_backend_pid()").fetchone()[0] != link.info.backend_pid:
            link.prepare_threshold = None


def drop_dead_connection(**_: Any) -> None:
    """Close it if it has failed or the server has hung up, so that the next query reconnects."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.connection is None or database.vendor == "sqlite":
        return
    if not database.connection.closed:
        unasked = select.poll()  # an idle connection has nothing to read but a goodbye
        unasked.register(database.connection.fileno(), select.POLLIN)
        if not unasked.poll(0):
            return
    database.close()


def run_prepared(statement: str, parameter: str | int) -> list[Any]:
    """For the rating path's statements, which PostgreSQL would take longer to plan than to run."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    if database.vendor == "sqlite":
        cursor, statement = database.connection.cursor(), statement.replace("%s", "?")
    else:
        cursor = database.Database.Cursor(database.connection)
    database.make_cursor(cursor).execute(statement, [parameter])
    with database.wrap_database_errors:
        return list(cursor.fetchall()) if statement.lstrip().startswith("SELECT") else []


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Every query inside sees the same moment, and no writer has to wait."""
    with connection.cursor() as cursor:
        if is_sqlite():
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield


def check_keys_at_once() -> None:
    """PostgreSQL holds pending checks in memory, and will not alter a table that has any."""
    if not is_sqlite():
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def check_keys_later() -> None:
    if not is_sqlite():
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
