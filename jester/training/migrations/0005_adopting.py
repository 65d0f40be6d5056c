from typing import Any

from django.db import migrations

from jester.core.database import check_keys_at_once


def remember_an_adoption(apps: Any, editor: Any) -> None:
    last = apps.get_model("training", "Training").objects.order_by("-pk").first()
    if last and last.forced and not last.switched_at:
        apps.get_model("training", "Policy").objects.update(adopting=True)
    check_keys_at_once()


def leave_scratch_uncompressed(apps: Any, editor: Any) -> None:
    """PostgreSQL would spend longer compressing a block than a training spends using it."""
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE training_scratchblock ALTER COLUMN data SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    dependencies = [("training", "0004_jobs")]
    operations = [
        migrations.RunPython(remember_an_adoption),
        migrations.RemoveField(model_name="training", name="forced"),
        migrations.RunPython(leave_scratch_uncompressed),
    ]
