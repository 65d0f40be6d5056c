from typing import Any

from django.db import migrations


def store_by_primary_key(apps: Any, editor: Any) -> None:
    """WITHOUT ROWID keeps a rater's ratings together, and stores the key only once."""
    if editor.connection.vendor != "sqlite":
        return
    with editor.connection.cursor() as cursor:
        cursor.execute(
            "SELECT sql FROM sqlite_master WHERE tbl_name = 'ratings_rating' AND sql > ''"
        )
        table, *indexes = (sql for (sql,) in cursor.fetchall())
    for statement in ["DROP TABLE ratings_rating", f"{table} WITHOUT ROWID", *indexes]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0001_initial")]
    operations = [migrations.RunPython(store_by_primary_key, migrations.RunPython.noop)]
