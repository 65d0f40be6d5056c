"""Making the data folder and the database, safely however many processes start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from jester.core.database import file_lock, is_sqlite

SET_UP_LOCK = 0x4A657374  # any number, the same in every process


@contextmanager
def set_up_lock() -> Iterator[None]:
    if is_sqlite():
        with file_lock(f"{connection.settings_dict['NAME']}-setup"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [SET_UP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [SET_UP_LOCK])


def set_up_database() -> None:
    if is_sqlite():
        settings.DATA_DIR.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.DATA_DIR.mkdir(mode=0o700, exist_ok=True)
    if _is_up_to_date():
        return
    with set_up_lock():
        if is_sqlite():
            with connection.cursor() as cursor:
                cursor.execute(f"PRAGMA journal_mode={settings.JOURNAL_MODE}")
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
