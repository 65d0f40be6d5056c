import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jokes", "0002_own_gauge"),
        ("ratings", "0002_ratings_in_rater_order"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="rating",
            name="next_joke",
        ),
        migrations.RemoveField(
            model_name="rating",
            name="next_reason",
        ),
        migrations.AddField(
            model_name="rating",
            name="number",
            field=models.IntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="friendlink",
            name="rater",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="ratings.rater"
            ),
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "rater_id",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.IntegerField()),
                (
                    "action",
                    models.SmallIntegerField(
                        choices=[
                            (1, "rate"),
                            (2, "change"),
                            (3, "skip"),
                            (4, "remove"),
                            (5, "undo"),
                        ]
                    ),
                ),
                ("value", models.SmallIntegerField(null=True)),
                ("answered", models.SmallIntegerField()),
                ("time", models.BigIntegerField()),
                (
                    "reason",
                    models.SmallIntegerField(
                        choices=[
                            (0, "imported"),
                            (1, "gauge"),
                            (2, "recommended"),
                            (3, "explore"),
                            (4, "browsed"),
                        ]
                    ),
                ),
                ("probability", models.IntegerField(null=True)),
                ("response_ms", models.IntegerField(null=True)),
                ("predicted", models.SmallIntegerField(null=True)),
                ("baseline", models.SmallIntegerField(null=True)),
                ("training", models.IntegerField(null=True)),
                ("side", models.SmallIntegerField(null=True)),
                ("undoes", models.IntegerField(null=True)),
                ("screen", models.IntegerField(null=True)),
                ("tap", models.IntegerField(null=True)),
                ("next_joke", models.IntegerField(null=True)),
                ("next_reason", models.SmallIntegerField(null=True)),
                ("next_probability", models.IntegerField(null=True)),
                (
                    "joke",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="answers",
                        to="jokes.joke",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="ratings.rater",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
