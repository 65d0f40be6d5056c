import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0003_random_share"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="gaugestudy",
            name="lease_until",
        ),
        migrations.RemoveField(
            model_name="training",
            name="lease_until",
        ),
        migrations.AddField(
            model_name="experiment",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("adopted", "The challenger was adopted"),
                    ("ended", "Staff kept the algorithm that was serving"),
                    ("rollback", "Staff served a model that had no challenger"),
                ],
                editable=False,
                max_length=10,
                verbose_name="how it ended",
            ),
        ),
        migrations.AddField(
            model_name="experiment",
            name="measured_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="experiment",
            name="results",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="gaugestudy",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="gaugestudy",
            name="by_command",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="gaugestudy",
            name="failure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("died", "Died"),
                    ("storage", "Storage"),
                    ("refused", "Refused"),
                    ("crashed", "Crashed"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="gaugestudy",
            name="heartbeat_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="policy",
            name="adopting",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="training",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="training",
            name="by_command",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="training",
            name="failure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("died", "Died"),
                    ("storage", "Storage"),
                    ("refused", "Refused"),
                    ("crashed", "Crashed"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="training",
            name="heartbeat_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="training",
            name="served_anyway",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="ScratchBlock",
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
        migrations.DeleteModel(
            name="Part",
        ),
        migrations.AddConstraint(
            model_name="scratchblock",
            constraint=models.UniqueConstraint(
                fields=("training", "key"), name="one_block_per_key"
            ),
        ),
    ]
