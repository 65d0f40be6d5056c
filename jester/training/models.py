from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone

from jester.core.jobs import Job
from jester.core.models import Singleton
from jester.jokes.models import GaugeSet
from recommender import create

DEFAULT_ALGORITHM = "AdaptiveEigentaste"
SET_BY_THE_SITE = {"gauge", "gauge_ids", "topics", "lengths", "self_selected"}


class Recipe(models.Model):
    """An algorithm and its options."""

    algorithm = models.CharField(max_length=50, default=DEFAULT_ALGORITHM)
    options = models.JSONField(default=dict, blank=True)

    class Meta:
        abstract = True

    def clean(self) -> None:
        self.options = self.options or {}
        if not isinstance(self.options, dict) or SET_BY_THE_SITE & self.options.keys():
            fixed = ", ".join(sorted(SET_BY_THE_SITE))
            problem = f'Give names and values, such as {{"rank": 5}}. The site sets {fixed}.'
            raise ValidationError({"options": problem})
        try:
            create(self.algorithm, self.options)
        except ValueError as error:
            raise ValidationError({"options": str(error)}) from None

    @property
    def recipe(self) -> dict[str, Any]:
        return {"algorithm": self.algorithm, "options": self.options}

    @property
    def recipe_label(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in self.options.items())
        return f"{self.algorithm} ({options})" if options else self.algorithm


class Ending(models.TextChoices):
    ADOPTED = "adopted", "The challenger was adopted"
    ENDED = "ended", "Staff kept the algorithm that was serving"
    ROLLBACK = "rollback", "Staff served a model that had no challenger"


class Experiment(Recipe):
    """New raters split between the site's algorithm and this one, the challenger."""

    incumbent = models.CharField(max_length=500, editable=False)
    # The raters who take part. It begins when a model with both sides is first switched in.
    first_rater = models.IntegerField(null=True, editable=False)
    last_rater = models.IntegerField(null=True, editable=False)
    running = models.BooleanField(default=True, editable=False)
    ending = models.CharField(
        "how it ended", max_length=10, choices=Ending, blank=True, editable=False
    )
    results = models.JSONField(default=dict, editable=False)
    measured_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField("started", default=timezone.now, editable=False)
    ended_at = models.DateTimeField("ended", null=True, editable=False)

    class Meta:
        verbose_name = "live comparison"
        constraints = [
            models.UniqueConstraint(
                fields=["running"], condition=models.Q(running=True), name="one_live_comparison"
            )
        ]

    def __str__(self) -> str:
        return f"{self.incumbent} against {self.recipe_label}"

    @classmethod
    def current(cls) -> "Experiment | None":
        return cls.objects.filter(running=True).first()


class Training(Recipe, Job):
    experiment = models.ForeignKey(Experiment, null=True, on_delete=models.SET_NULL)
    gauge_set = models.ForeignKey(GaugeSet, null=True, on_delete=models.SET_NULL)

    # It reads the ratings given up to `cutoff` by raters up to `last_rater`.
    cutoff = models.BigIntegerField(default=0)
    last_rater = models.IntegerField(default=0)
    first_held_out = models.IntegerField(null=True)
    n_jokes = models.IntegerField("jokes", default=0)
    n_raters = models.IntegerField("raters", default=0)
    n_ratings = models.BigIntegerField("ratings", default=0)

    scores = models.JSONField(default=dict)
    switched_at = models.DateTimeField(null=True)
    served_anyway = models.BooleanField(default=False)  # by staff, over the objection in `message`

    class Meta(Job.Meta):
        pass

    def __str__(self) -> str:
        return f"Training {self.pk}"

    def clean_up(self) -> None:
        ScratchBlock.objects.filter(training=self).delete()


class StoredModel(models.Model):
    training = models.OneToOneField(
        Training, models.CASCADE, primary_key=True, related_name="stored"
    )
    data = models.BinaryField()
    stored_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Model of training {self.pk}"


class ScratchBlock(models.Model):
    """Scratch data that the workers sharing a training pass to one another."""

    training = models.ForeignKey(Training, on_delete=models.CASCADE, db_index=False)
    key = models.CharField(max_length=50)
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["training", "key"], name="one_block_per_key")
        ]

    def __str__(self) -> str:
        return self.key


class Policy(Recipe, Singleton):
    retrain_minutes = models.PositiveSmallIntegerField(
        "minutes between trainings",
        default=5,
        help_text="Only when there is something new; sooner after an import, or when the ratings "
        "have doubled. 0 trains only when you ask.",
    )
    explore_percent = models.PositiveSmallIntegerField(
        "extra share of random jokes (%)",
        default=0,
        validators=[MaxValueValidator(100)],
        help_text="The site already explores as far as it is unsure. Jokes picked uniformly at "
        "random on top of that cost visitors laughs, but give researchers unbiased data.",
    )
    serving = models.ForeignKey(Training, null=True, editable=False, on_delete=models.SET_NULL)
    pinned = models.BooleanField(default=False, editable=False)
    # The algorithm won a live comparison, and no model of it has been switched in yet.
    adopting = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "recommender settings"

    def __str__(self) -> str:
        return "Recommender settings"


class GaugeStudy(Job):
    """A suggestion for a draft gauge set, or a back-test of it."""

    class Kind(models.TextChoices):
        SUGGEST = "suggest"
        BACK_TEST = "back_test"

    gauge_set = models.ForeignKey(GaugeSet, on_delete=models.CASCADE, related_name="studies")
    kind = models.CharField(max_length=10, choices=Kind)
    request = models.JSONField()
    result = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Gauge study {self.pk}"
