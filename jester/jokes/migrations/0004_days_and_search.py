from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import jester.jokes.models
from jester.jokes.text import folded


def fold_every_text(apps: Any, editor: Any) -> None:
    jokes = apps.get_model("jokes", "Joke").objects.using(editor.connection.alias)
    for pk, text in list(jokes.values_list("pk", "text")):
        jokes.filter(pk=pk).update(folded_text=folded(text))


class Migration(migrations.Migration):
    dependencies = [
        ("jokes", "0003_details"),
    ]

    operations = [
        migrations.AddField(
            model_name="joke",
            name="folded_text",
            field=jester.jokes.models.FoldedText(default="", editable=False),
        ),
        migrations.AddField(
            model_name="joke",
            name="live_at",
            field=models.DateTimeField(
                blank=True,
                help_text="To schedule it, give a time to come, in UTC.",
                null=True,
                verbose_name="goes live",
            ),
        ),
        migrations.AlterField(
            model_name="joke",
            name="adult",
            field=models.BooleanField(
                default=False,
                help_text="Shown only to visitors who opt in, if Your site lets them.",
            ),
        ),
        migrations.AlterField(
            model_name="joke",
            name="status",
            field=models.CharField(
                choices=[
                    ("live", "Live"),
                    ("retired", "Retired"),
                    ("suggested", "Suggested"),
                    ("rejected", "Rejected"),
                    ("scheduled", "Scheduled"),
                ],
                db_index=True,
                default="live",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="reason",
            field=models.CharField(
                choices=[
                    ("offensive", "It is offensive"),
                    ("duplicate", "It is here twice"),
                    ("broken", "The text is broken"),
                    ("other", "Something else"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="DailyJoke",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "date",
                    models.DateField(
                        help_text="In UTC. The site picks for any day left free.", unique=True
                    ),
                ),
                (
                    "joke",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="jokes.joke",
                    ),
                ),
            ],
            options={
                "verbose_name": "joke of the day",
                "verbose_name_plural": "jokes of the day",
                "ordering": ["-date"],
            },
        ),
        migrations.RunPython(fold_every_text, migrations.RunPython.noop),
    ]
