"""Making the data folder and the database, safely however many processes start at once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor

from jester.core.database import file_lock, is_sqlite

SET_UP_LOCK = 0x4A657374  # any number, the same in every process


@contextmanager
def set_up_lock() -> Iterator[None]:
    if is_sqlite():
        with file_lock(f"{connection.settings_dict['NAME']}-setup"):
            yield
        return
    # In a transaction of its own: behind PgBouncer, a session's lock could never be released.
    holder = connections.create_connection(connection.alias)
    with closing(holder), holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [SET_UP_LOCK])
        yield


def set_up_database() -> None:
    if is_sqlite():
        settings.DATA_DIR.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.DATA_DIR.mkdir(mode=0o700, exist_ok=True)
        _set_journal_mode()
    if not _is_up_to_date():
        with set_up_lock():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _set_journal_mode() -> None:
    """At every start, since the file may have come from a machine with another SQLite."""
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA journal_mode").fetchone() != (settings.JOURNAL_MODE,):
            with set_up_lock():
                cursor.execute(f"PRAGMA journal_mode={settings.JOURNAL_MODE}").fetchone()


def _is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
