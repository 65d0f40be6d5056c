import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0005_address"),
    ]

    operations = [
        migrations.CreateModel(
            name="Branding",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="Jester", max_length=40)),
                (
                    "tagline",
                    models.CharField(
                        blank=True, help_text="The home page's heading.", max_length=120
                    ),
                ),
                ("logo", models.BinaryField(default=b"")),
                (
                    "accent",
                    models.CharField(
                        blank=True,
                        help_text="Such as #1a73e8. It is darkened or lightened as far as reading needs.",
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^#[0-9a-fA-F]{6}\\Z", "Write it as #1a73e8 is written."
                            )
                        ],
                        verbose_name="accent colour",
                    ),
                ),
                (
                    "about",
                    models.TextField(
                        blank=True, help_text="It opens the About page.", max_length=20000
                    ),
                ),
                (
                    "privacy",
                    models.TextField(
                        blank=True, help_text="Shown under Your data.", max_length=20000
                    ),
                ),
                (
                    "allows_adult",
                    models.BooleanField(
                        default=False, verbose_name="visitors may opt in to adult jokes"
                    ),
                ),
                (
                    "api_origins",
                    models.TextField(
                        blank=True,
                        help_text="One a line: https://blog.example",
                        verbose_name="sites that may call the API",
                    ),
                ),
                (
                    "frame_origins",
                    models.TextField(
                        blank=True,
                        help_text="One a line.",
                        verbose_name="sites that may frame the joke of the day",
                    ),
                ),
            ],
            options={
                "verbose_name": "your site",
                "verbose_name_plural": "your site",
                "default_permissions": ["view", "change"],
            },
        ),
        migrations.AddField(
            model_name="site",
            name="tallied_at",
            field=models.DateTimeField(null=True),
        ),
    ]
