import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import jester.ratings.models.groups


class Migration(migrations.Migration):
    dependencies = [
        ("jokes", "0003_details"),
        ("ratings", "0005_jobs"),
    ]

    operations = [
        migrations.AlterField(
            model_name="answer",
            name="reason",
            field=models.SmallIntegerField(
                choices=[
                    (0, "imported"),
                    (1, "gauge"),
                    (2, "recommended"),
                    (3, "explore"),
                    (4, "browsed"),
                    (5, "assigned"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="reason",
            field=models.SmallIntegerField(
                choices=[
                    (0, "imported"),
                    (1, "gauge"),
                    (2, "recommended"),
                    (3, "explore"),
                    (4, "browsed"),
                    (5, "assigned"),
                ],
                db_default=0,
            ),
        ),
        migrations.CreateModel(
            name="RaterGroup",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "code",
                    models.CharField(
                        default=jester.ratings.models.groups.new_code,
                        editable=False,
                        max_length=6,
                        unique=True,
                    ),
                ),
                (
                    "closed",
                    models.BooleanField(
                        default=False, help_text="No one else can join. Members can carry on."
                    ),
                ),
                (
                    "left_out",
                    models.BooleanField(
                        default=False,
                        help_text="Its members' ratings are kept, but reach no model and no joke's figures.",
                        verbose_name="left out of training",
                    ),
                ),
                (
                    "screen_key",
                    models.CharField(
                        default=jester.ratings.models.groups.new_screen_key,
                        editable=False,
                        max_length=32,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="made"
                    ),
                ),
                (
                    "gauge_set",
                    models.ForeignKey(
                        blank=True,
                        help_text="If blank, the set that is active when the first member joins.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="jokes.gaugeset",
                    ),
                ),
            ],
            options={
                "verbose_name": "group",
            },
        ),
        migrations.CreateModel(
            name="Protocol",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "consent",
                    models.TextField(
                        help_text="What participants agree to, before anything is stored.",
                        max_length=20000,
                    ),
                ),
                (
                    "id_parameter",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="The part of the link that must hold the participant's id. If blank, PROLIFIC_PID or workerId is used where the link has one.",
                    ),
                ),
                ("joke_ids", models.JSONField(blank=True, default=list, verbose_name="jokes")),
                (
                    "n_jokes",
                    models.IntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="jokes for each participant",
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[
                            ("fixed", "The first of the list, in its order"),
                            ("shuffled", "The first of the list, shuffled for each participant"),
                            ("sampled", "Sampled at random for each participant"),
                            ("recommended", "The gauge set, and then recommended"),
                        ],
                        default="sampled",
                        max_length=12,
                    ),
                ),
                (
                    "attention_check",
                    models.BooleanField(
                        default=False,
                        help_text="Half way, ask for a tap at the far left of the bar.",
                    ),
                ),
                (
                    "completion_code",
                    models.CharField(blank=True, help_text="Shown at the end.", max_length=100),
                ),
                (
                    "return_url",
                    models.CharField(
                        blank=True,
                        help_text="The panel, or a questionnaire. The participant's id replaces {id}, or else is added under the name that it came by.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="address to go on to",
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="ratings.ratergroup"
                    ),
                ),
            ],
            options={
                "verbose_name": "study protocol",
            },
        ),
        migrations.AddField(
            model_name="rater",
            name="study",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="ratings.ratergroup",
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("was_new", models.BooleanField()),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("participant", models.CharField(blank=True, max_length=100)),
                ("id_parameter", models.CharField(blank=True, max_length=50)),
                ("passed_check", models.BooleanField(null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="ratings.rater",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="ratings.ratergroup",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("group", "rater"), name="rater_once_in_group"),
                    models.UniqueConstraint(
                        condition=models.Q(("participant", ""), _negated=True),
                        fields=("group", "participant"),
                        name="participant_once_in_group",
                    ),
                ],
            },
        ),
    ]
