from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jokes", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="gaugeset",
            name="picked_on_raters",
            field=models.IntegerField(editable=False, null=True),
        ),
    ]
