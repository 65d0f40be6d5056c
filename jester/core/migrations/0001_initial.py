import django.utils.timezone
from django.db import migrations, models

import jester.core.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Counter",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.IntegerField()),
                ("expires", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "secret_key",
                    models.CharField(default=jester.core.models.new_secret_key, max_length=100),
                ),
                ("revision", models.BigIntegerField(default=0)),
                ("data_changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("worker_seen_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
