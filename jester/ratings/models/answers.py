import time
from datetime import UTC, datetime

from django.db import models

from jester.jokes.models import Joke
from jester.ratings.models.raters import Rater
from recommender.ratings import JESTER_SCALE

SCALE = JESTER_SCALE
STEPS = 100  # ratings are stored as whole hundredths
CERTAIN = 10**9  # and probabilities as billionths


def microseconds(moment: datetime | None = None) -> int:
    return time.time_ns() // 1000 if moment is None else round(moment.timestamp() * 1e6)


def moment_of(micros: int) -> datetime:
    return datetime.fromtimestamp(micros / 1e6, UTC)


class Reason(models.IntegerChoices):
    """Why a rater was shown a joke."""

    IMPORTED = 0, "imported"
    GAUGE = 1, "gauge"
    RECOMMENDED = 2, "recommended"
    EXPLORE = 3, "explore"
    BROWSED = 4, "browsed"
    ASSIGNED = 5, "assigned"  # by a study's protocol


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
