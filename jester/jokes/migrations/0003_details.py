from typing import Any

from django.db import migrations, models

from jester.core.database import check_keys_at_once


def mark_those_left_by_an_undo(apps: Any, editor: Any) -> None:
    orphans = (
        apps.get_model("jokes", "Joke").objects.filter(imported_from=None).exclude(source_id="")
    )
    orphans.filter(status="retired").update(retired_by_undo=True)
    check_keys_at_once()


class Migration(migrations.Migration):
    dependencies = [
        ("jokes", "0002_own_gauge"),
    ]

    operations = [
        migrations.AddField(
            model_name="joke",
            name="adult",
            field=models.BooleanField(
                default=False, help_text="An adult joke is shown to no visitor."
            ),
        ),
        migrations.AddField(
            model_name="joke",
            name="credit",
            field=models.CharField(blank=True, help_text="Its author or source.", max_length=200),
        ),
        migrations.AddField(
            model_name="joke",
            name="language",
            field=models.CharField(
                blank=True, help_text="A code, such as en or pt-BR.", max_length=35
            ),
        ),
        migrations.AddField(
            model_name="joke",
            name="retired_by_undo",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(mark_those_left_by_an_undo, migrations.RunPython.noop),
    ]
