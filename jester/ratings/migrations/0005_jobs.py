from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0004_ratings_follow_answers"),
    ]

    operations = [
        migrations.DeleteModel(
            name="Figure",
        ),
    ]
