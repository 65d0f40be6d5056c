import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Joke",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=4000)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("retired", "Retired"),
                            ("suggested", "Suggested"),
                            ("rejected", "Rejected"),
                        ],
                        db_index=True,
                        default="live",
                        max_length=10,
                    ),
                ),
                (
                    "source_id",
                    models.CharField(
                        blank=True, editable=False, max_length=100, verbose_name="id in its file"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="added"
                    ),
                ),
                (
                    "n_ratings",
                    models.IntegerField(default=0, editable=False, verbose_name="ratings"),
                ),
                ("mean", models.FloatField(editable=False, null=True)),
                ("spread", models.FloatField(editable=False, null=True)),
                ("merit", models.FloatField(default=0, editable=False)),
                ("divisiveness", models.FloatField(default=0, editable=False)),
                ("histogram", models.JSONField(default=list, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("jokes", "Jokes"),
                            ("ratings", "Ratings"),
                            ("simulated", "Simulated ratings"),
                        ],
                        max_length=10,
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("file_digest", models.CharField(blank=True, max_length=64)),
                ("ready", models.BooleanField(default=False)),
                ("crude", models.BooleanField(default=False)),
                ("joke_ids", models.JSONField(default=dict)),
                ("n_jokes", models.IntegerField(default=0, verbose_name="jokes")),
                ("n_raters", models.IntegerField(default=0, verbose_name="raters")),
                ("n_ratings", models.BigIntegerField(default=0, verbose_name="ratings")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="imported"
                    ),
                ),
            ],
            options={
                "verbose_name": "imported file",
            },
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="GaugeSet",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("active", models.BooleanField(default=False, editable=False)),
                (
                    "activated_at",
                    models.DateTimeField(editable=False, null=True, verbose_name="first activated"),
                ),
                ("pinned", models.JSONField(default=list, editable=False)),
                ("excluded", models.JSONField(default=list, editable=False)),
            ],
            options={
                "permissions": [("activate_gaugeset", "Can activate gauge set")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("active", True)),
                        fields=("active",),
                        name="one_active_gauge_set",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("jokes.joke",),
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("offensive", "It is offensive"),
                            ("duplicate", "It is here twice"),
                            ("broken", "The text is broken"),
                            ("other", "Something else"),
                        ],
                        default="offensive",
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=1000)),
                ("closed", models.BooleanField(db_index=True, default=False)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="reported"
                    ),
                ),
                (
                    "joke",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="jokes.joke"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="joke",
            name="imported_from",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="jokes.source",
            ),
        ),
        migrations.AddField(
            model_name="joke",
            name="topic",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                to="jokes.topic",
            ),
        ),
        migrations.CreateModel(
            name="GaugeEntry",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "gauge_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="jokes.gaugeset",
                    ),
                ),
                (
                    "joke",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gauge_entries",
                        to="jokes.joke",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("gauge_set", "joke"), name="joke_once_in_gauge_set"
                    )
                ],
            },
        ),
    ]
