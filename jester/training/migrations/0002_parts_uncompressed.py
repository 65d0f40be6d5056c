from typing import Any

from django.db import migrations


def store_as_is(apps: Any, editor: Any) -> None:
    """Compressing scratch data would take PostgreSQL a fifth of a training's time."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE training_part ALTER data SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("training", "0001_initial")]
    operations = [migrations.RunPython(store_as_is, migrations.RunPython.noop)]
