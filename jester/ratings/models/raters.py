from django.conf import settings
from django.db import models
from django.utils import timezone

from jester.jokes.models import GaugeSet, Source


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
    # For a participant, who is a rater of that study alone.
    study = models.ForeignKey("RaterGroup", null=True, on_delete=models.CASCADE, related_name="+")
    wants_adult = models.BooleanField(null=True)
    languages = models.TextField(null=True)  # noqa: DJ001 (null keeps a row narrow)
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
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Link of rater {self.rater_id}"


class Comparison(models.Model):
    """A friend who has agreed that they, and the link's sender, may see how alike they are."""

    link = models.ForeignKey(FriendLink, on_delete=models.CASCADE, related_name="comparisons")
    friend = models.ForeignKey(Rater, on_delete=models.CASCADE)
    name = models.CharField(max_length=40, blank=True)  # as the friend gave it
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["link", "friend"], name="compared_once")]

    def __str__(self) -> str:
        return f"Comparison {self.pk}"
