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
            name="Import",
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
                ("name", models.CharField(max_length=200, verbose_name="file")),
                (
                    "holds",
                    models.CharField(
                        choices=[("jokes", "Jokes"), ("ratings", "Ratings")],
                        default="ratings",
                        max_length=10,
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[("preview", "Preview"), ("store", "Import"), ("undo", "Undo")],
                        default="store",
                        max_length=10,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("upload", models.BinaryField(null=True)),
                ("sample", models.JSONField(default=list)),
                (
                    "undoes",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="jokes.source"
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("state",),
                        name="import_one_running",
                    )
                ],
            },
        ),
    ]
