from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_catalogue_revision"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("expires", models.BigIntegerField(db_index=True)),
                ("location", models.TextField(blank=True)),
                ("cookies", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="site",
            name="erased_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="site",
            name="mail_is_failing",
            field=models.BooleanField(default=False),
        ),
    ]
