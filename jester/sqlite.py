"""Which SQLite to use, and how, so that nothing that was committed is ever lost."""

import sys
from contextlib import suppress
from importlib import import_module

PRAGMAS = """
    PRAGMA synchronous=EXTRA;
    PRAGMA fullfsync=ON; PRAGMA checkpoint_fullfsync=ON;
    PRAGMA journal_size_limit=67108864;
    PRAGMA cache_size=-32768
"""  # macOS's plain fsync does not reach the disk. The cache holds every joke, for bulk loads.


def is_safe_in_wal_mode(version: tuple[int, ...]) -> bool:
    """The others have the WAL-reset bug (sqlite.org/wal.html)."""
    first_fixed = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get(
        (version[0], version[1]), (3, 51, 3)
    )
    return version >= first_fixed


def choose_library() -> str:
    """Use pysqlite3's newer SQLite on the platforms that have it. Returns the journal mode."""
    with suppress(ImportError):
        newer = import_module("pysqlite3")
        sys.modules.update({"sqlite3": newer, "sqlite3.dbapi2": newer.dbapi2})
    return "wal" if is_safe_in_wal_mode(import_module("sqlite3").sqlite_version_info) else "delete"
