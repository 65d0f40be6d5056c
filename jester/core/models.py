import hashlib
import secrets
import time
from functools import cached_property
from typing import Self

from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from jester.core.database import writing
from jester.core.jobs import Job


class Singleton(models.Model):
    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return cls._default_manager.get_or_create(pk=1)[0]

    @classmethod
    def locked(cls) -> Self:
        """Held until the transaction ends."""
        return cls._default_manager.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    @writing()
    def change(cls, **fields: object) -> None:
        """Write these fields alone, so that another process's change to others is not undone."""
        if not cls._default_manager.filter(pk=1).update(**fields):
            cls._default_manager.update_or_create(pk=1, defaults=fields)


def new_secret_key() -> str:
    return secrets.token_urlsafe(50)


class Site(Singleton):
    secret_key = models.CharField(max_length=100, default=new_secret_key)
    # Changes whenever something changes that processes hold in memory.
    revision = models.BigIntegerField(default=0)
    catalogue_revision = models.BigIntegerField(default=0)  # the last that touched the jokes
    # When anything but a new rating last changed what a training would read.
    data_changed_at = models.DateTimeField(default=timezone.now)
    # When someone's data was last deleted. Models from before then may hold traces of it.
    erased_at = models.DateTimeField(null=True)
    # Where it was last served, for commands that print a link when JESTER_SITE_URL is not set.
    address = models.CharField(max_length=300, default="http://127.0.0.1:8000")
    tallied_at = models.DateTimeField(null=True)  # the jokes' figures count ratings up to then
    mail_is_failing = models.BooleanField(default=False)
    worker_seen_at = models.DateTimeField(null=True)

    local_revision = 0  # lets this process see its own changes without waiting to poll

    def __str__(self) -> str:
        return "Site"

    @classmethod
    def announce_change(cls, catalogue: bool = False) -> None:
        cls.local_revision = time.time_ns()
        fields = ["revision", "catalogue_revision"] if catalogue else ["revision"]
        cls.change(**dict.fromkeys(fields, cls.local_revision))

    @classmethod
    def note_data_change(cls) -> None:
        cls.change(data_changed_at=timezone.now())


class Branding(Singleton):
    """What makes the site its owner's."""

    name = models.CharField(max_length=40, default="Jester")
    tagline = models.CharField(max_length=120, blank=True, help_text="The home page's heading.")
    logo = models.BinaryField(default=b"")  # a PNG
    accent = models.CharField(
        "accent colour",
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Write it as #1a73e8 is written.")],
        help_text="Such as #1a73e8. It is darkened or lightened as far as reading needs.",
    )
    about = models.TextField(max_length=20_000, blank=True, help_text="It opens the About page.")
    privacy = models.TextField(max_length=20_000, blank=True, help_text="Shown under Your data.")
    allows_adult = models.BooleanField("visitors may opt in to adult jokes", default=False)
    api_origins = models.TextField(
        "sites that may call the API", blank=True, help_text="One a line: https://blog.example"
    )
    frame_origins = models.TextField(
        "sites that may frame the joke of the day", blank=True, help_text="One a line."
    )

    class Meta:
        verbose_name = verbose_name_plural = "your site"
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def look(self) -> str:
        """Changes with the pictures and colours, so that their addresses can be cached."""
        words = f"{self.name} {self.tagline} {self.accent}".encode()
        return hashlib.sha256(words + bytes(self.logo)).hexdigest()[:8]


class Counter(models.Model):
    """Uses of one rate limit, by one client, in one window of time."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField()
    expires = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return self.key


class Submission(models.Model):
    """A form that was sent lately and, once it has been dealt with, the reply."""

    key = models.CharField(max_length=64, primary_key=True)
    expires = models.BigIntegerField(db_index=True)
    location = models.TextField(blank=True)
    cookies = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.key


class Chore(Job):
    """A job that recurs, such as counting ratings. It has one row, which holds its last result."""

    name = models.CharField(max_length=50, unique=True)
    result = models.JSONField(default=dict)
    result_as_of = models.DateTimeField(null=True)

    class Meta(Job.Meta):
        pass

    def __str__(self) -> str:
        return self.name

    def log_done(self) -> None:
        """They come too often to be worth a line."""

    @classmethod
    def named(cls, name: str) -> "Chore":
        return cls.objects.filter(name=name).first() or cls(name=name)
