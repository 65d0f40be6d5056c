from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("transfer", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="import",
            name="lease_until",
        ),
        migrations.AddField(
            model_name="import",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="import",
            name="by_command",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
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
            model_name="import",
            name="heartbeat_at",
            field=models.DateTimeField(null=True),
        ),
    ]
