from typing import Any

import django.core.validators
from django.db import migrations, models


def leave_the_old_default(apps: Any, editor: Any) -> None:
    apps.get_model("training", "Policy").objects.filter(explore_percent=20).update(
        explore_percent=0
    )


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0002_parts_uncompressed"),
    ]

    operations = [
        migrations.AlterField(
            model_name="policy",
            name="explore_percent",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="The site already explores as far as it is unsure. Jokes picked uniformly at random on top of that cost visitors laughs, but give researchers unbiased data.",
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="extra share of random jokes (%)",
            ),
        ),
        migrations.RunPython(leave_the_old_default, migrations.RunPython.noop),
    ]
