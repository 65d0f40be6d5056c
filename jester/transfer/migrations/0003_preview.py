from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("transfer", "0002_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="preview",
            field=models.JSONField(default=dict),
        ),
    ]
