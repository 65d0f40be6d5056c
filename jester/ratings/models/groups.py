import secrets

from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from jester.core.errors import NotFoundError
from jester.jokes.models import MAX_JOKES, GaugeSet
from jester.ratings.models.raters import Rater

CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
CODE_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def new_screen_key() -> str:
    return secrets.token_urlsafe(16)


class RaterGroup(models.Model):
    """A class or a party; or, with a protocol, a study."""

    name = models.CharField(max_length=100)
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code, editable=False)
    gauge_set = models.ForeignKey(
        GaugeSet,
        null=True,
        blank=True,
        on_delete=models.PROTECT,
        help_text="If blank, the set that is active when the first member joins.",
    )
    closed = models.BooleanField(
        default=False, help_text="No one else can join. Members can carry on."
    )
    left_out = models.BooleanField(
        "left out of training",
        default=False,
        help_text="Its members' ratings are kept, but reach no model and no joke's figures.",
    )
    # Blank once withdrawn.
    screen_key = models.CharField(max_length=32, default=new_screen_key, editable=False)
    created_at = models.DateTimeField("made", default=timezone.now, editable=False)

    class Meta:
        verbose_name = "group"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def with_code(cls, code: str) -> "RaterGroup":
        groups = cls.objects.select_related("protocol")
        if group := groups.filter(code=code.strip().upper()).first():
            return group
        raise NotFoundError("No group has that code.")

    @property
    def is_study(self) -> bool:
        return hasattr(self, "protocol")

    @property
    def join_path(self) -> str:
        return reverse("join", args=[self.code])

    @property
    def screen_path(self) -> str:
        return reverse("screen", args=[self.code, self.screen_key]) if self.screen_key else ""


class Protocol(models.Model):
    class Order(models.TextChoices):
        FIXED = "fixed", "The first of the list, in its order"
        SHUFFLED = "shuffled", "The first of the list, shuffled for each participant"
        SAMPLED = "sampled", "Sampled at random for each participant"
        RECOMMENDED = "recommended", "The gauge set, and then recommended"

    group = models.OneToOneField(RaterGroup, on_delete=models.CASCADE)
    consent = models.TextField(
        max_length=20_000, help_text="What participants agree to, before anything is stored."
    )
    id_parameter = models.SlugField(
        blank=True,
        db_index=False,
        help_text="The part of the link that must hold the participant's id. "
        "If blank, PROLIFIC_PID or workerId is used where the link has one.",
    )
    joke_ids = models.JSONField("jokes", default=list, blank=True)
    n_jokes = models.IntegerField(
        "jokes for each participant",
        validators=[MinValueValidator(1), MaxValueValidator(MAX_JOKES)],
    )
    order = models.CharField(max_length=12, choices=Order, default=Order.SAMPLED)
    attention_check = models.BooleanField(
        default=False, help_text="Half way, ask for a tap at the far left of the bar."
    )
    completion_code = models.CharField(max_length=100, blank=True, help_text="Shown at the end.")
    return_url = models.CharField(
        "address to go on to",
        max_length=1000,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="The panel, or a questionnaire. The participant's id replaces {id}, "
        "or else is added under the name that it came by.",
    )

    class Meta:
        verbose_name = "study protocol"

    def __str__(self) -> str:
        return f"Protocol of {self.group}"


class Member(models.Model):
    group = models.ForeignKey(RaterGroup, on_delete=models.CASCADE, related_name="members")
    rater = models.ForeignKey(Rater, on_delete=models.CASCADE, related_name="memberships")
    was_new = models.BooleanField()  # to the site, on joining
    joined_at = models.DateTimeField(default=timezone.now)
    participant = models.CharField(max_length=100, blank=True)  # personal data
    id_parameter = models.CharField(max_length=50, blank=True)  # that the id came by
    passed_check = models.BooleanField(null=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["group", "rater"], name="rater_once_in_group"),
            models.UniqueConstraint(
                fields=["group", "participant"],
                condition=~models.Q(participant=""),
                name="participant_once_in_group",
            ),
        ]

    def __str__(self) -> str:
        return f"Rater {self.rater_id} in group {self.group_id}"
