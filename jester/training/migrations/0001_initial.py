import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jokes", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("step", models.CharField(blank=True, max_length=200)),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True)),
                ("algorithm", models.CharField(default="AdaptiveEigentaste", max_length=50)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("forced", models.BooleanField(default=False)),
                ("cutoff", models.BigIntegerField(default=0)),
                ("last_rater", models.IntegerField(default=0)),
                ("first_held_out", models.IntegerField(null=True)),
                ("n_jokes", models.IntegerField(default=0, verbose_name="jokes")),
                ("n_raters", models.IntegerField(default=0, verbose_name="raters")),
                ("n_ratings", models.BigIntegerField(default=0, verbose_name="ratings")),
                ("scores", models.JSONField(default=dict)),
                ("switched_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("algorithm", models.CharField(default="AdaptiveEigentaste", max_length=50)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("incumbent", models.CharField(editable=False, max_length=500)),
                ("first_rater", models.IntegerField(editable=False, null=True)),
                ("last_rater", models.IntegerField(editable=False, null=True)),
                ("running", models.BooleanField(default=True, editable=False)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="started"
                    ),
                ),
                ("ended_at", models.DateTimeField(editable=False, null=True, verbose_name="ended")),
            ],
            options={
                "verbose_name": "live comparison",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("running", True)),
                        fields=("running",),
                        name="one_live_comparison",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredModel",
            fields=[
                (
                    "training",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stored",
                        serialize=False,
                        to="training.training",
                    ),
                ),
                ("data", models.BinaryField()),
                ("stored_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="training",
            name="experiment",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="training.experiment"
            ),
        ),
        migrations.AddField(
            model_name="training",
            name="gauge_set",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="jokes.gaugeset"
            ),
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("algorithm", models.CharField(default="AdaptiveEigentaste", max_length=50)),
                ("options", models.JSONField(blank=True, default=dict)),
                (
                    "retrain_minutes",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="Only when there is something new; sooner after an import, or when the ratings have doubled. 0 trains only when you ask.",
                        verbose_name="minutes between trainings",
                    ),
                ),
                (
                    "explore_percent",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="How many of the jokes after the gauge are picked because few have rated them.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="exploration share (%)",
                    ),
                ),
                ("pinned", models.BooleanField(default=False, editable=False)),
                (
                    "serving",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="training.training",
                    ),
                ),
            ],
            options={
                "verbose_name": "recommender settings",
                "verbose_name_plural": "recommender settings",
            },
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=50)),
                ("data", models.BinaryField()),
                (
                    "training",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="training.training",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GaugeStudy",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("step", models.CharField(blank=True, max_length=200)),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("suggest", "Suggest"), ("back_test", "Back Test")], max_length=10
                    ),
                ),
                ("request", models.JSONField()),
                ("result", models.JSONField(null=True)),
                (
                    "gauge_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="jokes.gaugeset",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("state",),
                        name="gaugestudy_one_running",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="training",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")),
                fields=("state",),
                name="training_one_running",
            ),
        ),
        migrations.AddConstraint(
            model_name="part",
            constraint=models.UniqueConstraint(fields=("training", "key"), name="one_part_per_key"),
        ),
    ]
