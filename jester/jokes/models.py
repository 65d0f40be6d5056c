from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import TooLargeError
from jester.core.models import Site
from jester.jokes import text as texts

MAX_JOKES = 10_000
MAX_GAUGE_SIZE = 30
BERKELEYS_GAUGE_NAME = "Berkeley's gauge set"


def announce_catalogue_change() -> None:
    Site.announce_change(catalogue=True)
    Site.note_data_change()


def check_room_for(new_jokes: int) -> None:
    if new_jokes and Joke.objects.published().count() + new_jokes > MAX_JOKES:
        raise TooLargeError(f"That would take the site past its limit of {MAX_JOKES:,} jokes.")


class Source(models.Model):
    """A batch of jokes or of raters that came from outside the site."""

    class Kind(models.TextChoices):
        JOKES = "jokes"
        RATINGS = "ratings"
        SIMULATED = "simulated", "Simulated ratings"

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind)
    # Of the content and of the bytes: the same data is recognised however it is saved or read.
    fingerprint = models.CharField(max_length=64)
    file_digest = models.CharField(max_length=64, blank=True)
    # Raters of a source that is not ready are invisible: they are being stored, or removed.
    ready = models.BooleanField(default=False)
    crude = models.BooleanField(default=False)
    joke_ids = models.JSONField(default=dict)  # from the file's ids to the site's
    n_jokes = models.IntegerField("jokes", default=0)
    n_raters = models.IntegerField("raters", default=0)
    n_ratings = models.BigIntegerField("ratings", default=0)
    created_at = models.DateTimeField("imported", default=timezone.now)

    class Meta:
        verbose_name = "imported file"

    def __str__(self) -> str:
        return self.name


class Topic(models.Model):
    name = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    LIVE = "live"
    RETIRED = "retired"
    SUGGESTED = "suggested"
    REJECTED = "rejected"
    SCHEDULED = "scheduled"


class JokeQuerySet(models.QuerySet["Joke"]):
    def live(self) -> "JokeQuerySet":
        return self.filter(status=Status.LIVE)

    def shown(self, adult: bool = False) -> "JokeQuerySet":
        """Those that any visitor can be shown, or one who has opted in to adult jokes."""
        return self.live() if adult else self.live().filter(adult=False)

    def published(self) -> "JokeQuerySet":
        """Those that can have ratings."""
        return self.filter(status__in=[Status.LIVE, Status.RETIRED])

    def search(self, words: str) -> "JokeQuerySet":
        wanted = texts.folded(words).split()[:10]
        if any(len(word) > texts.MAX_LENGTH for word in wanted):
            return self.none()
        return self.filter(*(models.Q(folded_text__contains=word) for word in wanted))

    def answered_ids(self) -> set[int]:
        """Those that anyone has ever rated or skipped. It takes a pass over every rating."""
        ids = list(self.values_list("pk", flat=True))
        tables = (Joke.ratings.field.model, Joke.answers.field.model)  # of the app above this one
        found = (
            table._default_manager.filter(joke__in=ids).values_list("joke", flat=True)
            for table in tables
        )
        return {joke_id for each in found for joke_id in each.distinct()}

    @writing()
    def set_status(self, status: Status, by_undo: bool = False) -> int:
        count = self.update(status=status, retired_by_undo=by_undo)
        announce_catalogue_change()
        return count


class FoldedText(models.TextField[str, str]):
    """What a search looks in. It follows the text, in `bulk_create` too."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return texts.folded(model_instance.text)


class Joke(models.Model):
    text = models.TextField(max_length=texts.MAX_LENGTH)
    folded_text = FoldedText(default="", editable=False)
    topic = models.ForeignKey(Topic, null=True, blank=True, on_delete=models.SET_NULL)
    status = models.CharField(max_length=10, choices=Status, default=Status.LIVE, db_index=True)
    adult = models.BooleanField(
        default=False, help_text="Shown only to visitors who opt in, if Your site lets them."
    )
    language = models.CharField(max_length=35, blank=True, help_text="A code, such as en or pt-BR.")
    credit = models.CharField(max_length=200, blank=True, help_text="Its author or source.")
    live_at = models.DateTimeField(
        "goes live", null=True, blank=True, help_text="To schedule it, give a time to come, in UTC."
    )
    retired_by_undo = models.BooleanField(default=False, editable=False)
    imported_from = models.ForeignKey(Source, null=True, editable=False, on_delete=models.SET_NULL)
    source_id = models.CharField("id in its file", max_length=100, blank=True, editable=False)
    created_at = models.DateTimeField("added", default=timezone.now, editable=False)

    # Tallied in the background, so that no page has to count ratings.
    n_ratings = models.IntegerField("ratings", default=0, editable=False)
    mean = models.FloatField(null=True, editable=False)
    spread = models.FloatField(null=True, editable=False)
    merit = models.FloatField(default=0, editable=False)  # the mean, discounted for few ratings
    divisiveness = models.FloatField(default=0, editable=False)  # the spread, likewise
    histogram = models.JSONField(default=list, editable=False)

    objects = JokeQuerySet.as_manager()

    def __str__(self) -> str:
        return texts.opening(self.text)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.text = texts.tidy(self.text)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("joke", args=[self.pk])


class Suggestion(Joke):
    """The staff queue of suggested jokes."""

    class Meta:
        proxy = True


class DailyJoke(models.Model):
    date = models.DateField(unique=True, help_text="In UTC. The site picks for any day left free.")
    joke = models.ForeignKey(Joke, on_delete=models.CASCADE, related_name="days")

    class Meta:
        verbose_name, verbose_name_plural = "joke of the day", "jokes of the day"
        ordering = ["-date"]

    def __str__(self) -> str:
        return f"Joke of {self.date}"


class Report(models.Model):
    class Reason(models.TextChoices):
        OFFENSIVE = "offensive", "It is offensive"
        DUPLICATE = "duplicate", "It is here twice"
        BROKEN = "broken", "The text is broken"
        OTHER = "other", "Something else"

    joke = models.ForeignKey(Joke, on_delete=models.CASCADE)
    reason = models.CharField(max_length=10, choices=Reason)
    note = models.TextField(max_length=1000, blank=True)
    closed = models.BooleanField(default=False, db_index=True)
    created_at = models.DateTimeField("reported", default=timezone.now)

    def __str__(self) -> str:
        return f"Report {self.pk}"


class GaugeSet(models.Model):
    name = models.CharField(max_length=100)
    active = models.BooleanField(default=False, editable=False)
    # Once set, raters may be partway through these jokes, so they can no longer change.
    activated_at = models.DateTimeField("first activated", null=True, editable=False)
    # How many raters the site had when it picked this set itself. None if staff chose it.
    picked_on_raters = models.IntegerField(null=True, editable=False)
    # Ids of the jokes that a suggested set must keep, and must leave out.
    pinned = models.JSONField(default=list, editable=False)
    excluded = models.JSONField(default=list, editable=False)

    class Meta:
        permissions = [("activate_gaugeset", "Can activate gauge set")]
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_gauge_set"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def used(self) -> bool:
        return self.activated_at is not None

    @property
    def picked_by_site(self) -> bool:
        return self.picked_on_raters is not None

    def joke_ids(self) -> list[int]:
        return list(self.entries.values_list("joke", flat=True))

    def live_joke_ids(self) -> list[int]:
        return list(
            self.entries.filter(joke__in=Joke.objects.shown()).values_list("joke", flat=True)
        )


class GaugeEntry(models.Model):
    gauge_set = models.ForeignKey(GaugeSet, on_delete=models.CASCADE, related_name="entries")
    joke = models.ForeignKey(Joke, on_delete=models.PROTECT, related_name="gauge_entries")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["gauge_set", "joke"], name="joke_once_in_gauge_set")
        ]

    def __str__(self) -> str:
        return f"Place {self.position + 1} in {self.gauge_set}"
