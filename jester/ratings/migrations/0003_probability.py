from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0002_ratings_in_rater_order"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="next_probability",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="probability",
            field=models.IntegerField(null=True),
        ),
    ]
