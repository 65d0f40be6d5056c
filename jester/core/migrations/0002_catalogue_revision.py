from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="catalogue_revision",
            field=models.BigIntegerField(default=0),
        ),
    ]
