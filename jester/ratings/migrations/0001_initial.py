import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jokes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Figure",
            fields=[
                ("name", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("data", models.JSONField(default=dict)),
                ("computed_at", models.DateTimeField(null=True)),
                ("seconds", models.FloatField(default=0)),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "standing",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Ordinary"),
                            (1, "Flagged: faster than anyone reads"),
                            (2, "Flagged: one value throughout"),
                            (3, "Trusted by staff"),
                            (4, "Left out by staff"),
                        ],
                        db_default=0,
                        db_index=True,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        null=True,
                        verbose_name="first seen",
                    ),
                ),
                (
                    "gauge_set",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="jokes.gaugeset"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.DO_NOTHING, to="jokes.source"
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FriendLink",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=32, unique=True)),
                (
                    "rater",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="ratings.rater"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="ratings.rater"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "rater_id",
                        "joke_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("value", models.SmallIntegerField(null=True)),
                ("rated_at", models.BigIntegerField(null=True)),
                (
                    "reason",
                    models.SmallIntegerField(
                        choices=[
                            (0, "imported"),
                            (1, "gauge"),
                            (2, "recommended"),
                            (3, "explore"),
                            (4, "browsed"),
                        ],
                        db_default=0,
                    ),
                ),
                ("predicted", models.SmallIntegerField(null=True)),
                ("baseline", models.SmallIntegerField(null=True)),
                ("next_joke", models.IntegerField(null=True)),
                ("next_reason", models.SmallIntegerField(null=True)),
                (
                    "joke",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="ratings",
                        to="jokes.joke",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="ratings.rater",
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("rated_at__isnull", False)),
                        fields=["rated_at"],
                        name="by_time",
                    )
                ],
            },
        ),
    ]
