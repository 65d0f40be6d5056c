import time
from datetime import UTC, datetime

from django.conf import settings
from django.db import models
from django.utils import timezone

from jester.jokes.models import GaugeSet, Joke, Source
from recommender.ratings import JESTER_SCALE

SCALE = JESTER_SCALE
STEPS = 100  # ratings are stored as whole hundredths
CERTAIN = 10**9  # and probabilities as billionths


def microseconds(moment: datetime | None = None) -> int:
    return time.time_ns() // 1000 if moment is None else round(moment.timestamp() * 1e6)


def moment_of(micros: int) -> datetime:
    return datetime.fromtimestamp(micros / 1e6, UTC)


class Standing(models.IntegerChoices):
    ORDINARY = 0
    TOO_FAST = 1, "Flagged: faster than anyone reads"
    ONE_VALUE = 2, "Flagged: one value throughout"
    TRUSTED = 3, "Trusted by staff"
    EXCLUDED = 4, "Left out by staff"


LEFT_OUT = [Standing.TOO_FAST, Standing.ONE_VALUE, Standing.EXCLUDED]


class RaterQuerySet(models.QuerySet["Rater"]):
    def visible(self) -> "RaterQuerySet":
        """Without those of an import that is unfinished or undone."""
        hidden = list(Source.objects.filter(ready=False).values_list("pk", flat=True))
        return self.exclude(source__in=hidden)

    def last_id(self) -> int:
        return self.order_by("-pk").values_list("pk", flat=True).first() or 0


class Rater(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE)
    gauge_set = models.ForeignKey(GaugeSet, null=True, on_delete=models.PROTECT)
    source = models.ForeignKey(Source, null=True, on_delete=models.DO_NOTHING)
    standing = models.SmallIntegerField(choices=Standing, db_default=0, db_index=True)
    created_at = models.DateTimeField("first seen", null=True, default=timezone.now, db_index=True)

    objects = RaterQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Rater {self.pk}"


class Token(models.Model):
    """What an anonymous browser's cookie or an API client's bearer token hashes to."""

    digest = models.CharField(max_length=64, primary_key=True)
    rater = models.ForeignKey(Rater, on_delete=models.CASCADE)

    def __str__(self) -> str:
        return f"Token of rater {self.rater_id}"


class FriendLink(models.Model):
    rater = models.ForeignKey(Rater, on_delete=models.CASCADE)  # merging two raters keeps both's
    slug = models.CharField(max_length=32, unique=True)

    def __str__(self) -> str:
        return f"Link of rater {self.rater_id}"


class Reason(models.IntegerChoices):
    """Why a rater was shown a joke."""

    IMPORTED = 0, "imported"
    GAUGE = 1, "gauge"
    RECOMMENDED = 2, "recommended"
    EXPLORE = 3, "explore"
    BROWSED = 4, "browsed"


SERVED = [Reason.GAUGE, Reason.RECOMMENDED, Reason.EXPLORE]  # as against found by the visitor


class Action(models.IntegerChoices):
    RATE = 1, "rate"
    CHANGE = 2, "change"
    SKIP = 3, "skip"
    REMOVE = 4, "remove"
    UNDO = 5, "undo"


class Answer(models.Model):
    """One thing that a rater did. Rows are only added, and a trigger keeps `Rating` in step."""

    pk = models.CompositePrimaryKey("rater_id", "number")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="answers", db_index=False)
    number = models.IntegerField()  # 1, 2, 3… for each rater: this is the order, and not the time
    joke = models.ForeignKey(Joke, models.DO_NOTHING, related_name="answers", db_index=False)
    action = models.SmallIntegerField(choices=Action)
    # How the joke stands afterwards: its rating, and 1 if it is either rated or skipped.
    value = models.SmallIntegerField(null=True)
    answered = models.SmallIntegerField()
    time = models.BigIntegerField()  # microseconds since 1970
    reason = models.SmallIntegerField(choices=Reason)
    probability = models.IntegerField(null=True)  # that it would be this joke that was served
    response_ms = models.IntegerField(null=True)
    # What the model, and plain popularity, predicted beforehand; and which model that was.
    predicted = models.SmallIntegerField(null=True)
    baseline = models.SmallIntegerField(null=True)
    training = models.IntegerField(null=True)
    side = models.SmallIntegerField(null=True)  # of a live comparison
    undoes = models.IntegerField(null=True)  # that answer's number
    # Which showing of a page it came from, and which tap there, so that a resending is known.
    screen = models.IntegerField(null=True)
    tap = models.IntegerField(null=True)
    # What was offered next, so that a reload shows it again with no extra write.
    next_joke = models.IntegerField(null=True)
    next_reason = models.SmallIntegerField(null=True)
    next_probability = models.IntegerField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Answer {self.number} of rater {self.rater_id}"


class Rating(models.Model):
    """How a joke stands with a rater now: imported, or left by their answers.

    Kept narrow, and stored in rater order, as there are millions.
    """

    pk = models.CompositePrimaryKey("rater_id", "joke_id")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="ratings", db_index=False)
    joke = models.ForeignKey(Joke, models.DO_NOTHING, related_name="ratings", db_index=False)
    value = models.SmallIntegerField(null=True)  # null is a skip
    # Of the latest answer; null if imported.
    number = models.IntegerField(null=True)
    rated_at = models.BigIntegerField(null=True)
    # Of the first.
    reason = models.SmallIntegerField(choices=Reason, db_default=0)
    predicted = models.SmallIntegerField(null=True)
    baseline = models.SmallIntegerField(null=True)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(
                fields=["rated_at"], condition=models.Q(rated_at__isnull=False), name="by_time"
            )
        ]

    def __str__(self) -> str:
        return f"Rating of joke {self.joke_id}"
