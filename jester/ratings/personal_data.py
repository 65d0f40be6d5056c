"""Giving people what we hold of them, and deleting it."""

from typing import Any

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from jester.core.database import writing
from jester.core.models import Site
from jester.ratings.events import events_of
from jester.ratings.models import STEPS, Action, Comparison, Member, Rater, Rating, moment_of

MODELS_FORGET_IN_DAYS = 7


def personal_data(rater_id: int | None, user: User | None, adult: bool) -> dict[str, Any]:
    ratings = Rating.objects.filter(rater=rater_id or 0).select_related("joke")
    return {
        "account": user and {"name": user.username, "email": user.email, "since": user.date_joined},
        "choices": Rater.objects.filter(pk=rater_id or 0)
        .values("wants_adult", "languages")
        .first(),
        "names_given_to_friends": list(
            Comparison.objects.filter(friend=rater_id or 0).values_list("name", flat=True)
        ),
        "groups": [
            {"name": member.group.name, "participant": member.participant or None}
            for member in Member.objects.filter(rater=rater_id or 0).select_related("group")
        ],
        "ratings": [
            {
                "joke": rating.joke_id,
                "text": None if rating.joke.adult and not adult else rating.joke.text,
                "value": _points(rating.value),
                "time": rating.rated_at and moment_of(rating.rated_at),
                "reason": rating.get_reason_display(),
                "predicted": _points(rating.predicted),
            }
            for rating in ratings.order_by("number")
        ],
        "answers": [
            {
                "action": Action(event.action).label,
                "joke": event.joke_id,
                "value": _points(event.value),
                "time": moment_of(event.time),
                "response_ms": event.response_ms,
            }
            for event in events_of(rater_id)
        ],
    }


def _points(hundredths: int | None) -> float | None:
    return None if hundredths is None else hundredths / STEPS


@writing()
def erase(rater_id: int | None, user: User | None = None) -> None:
    """Delete a rater, and their account unless it is one that runs the site."""
    # Locked, so that a rating in flight lands before this or not at all.
    list(Rater.objects.select_for_update().filter(pk=rater_id or 0))
    Rater.objects.filter(pk=rater_id or 0).delete()
    if user and not user.is_staff:
        user.delete()
    note_erasure()


def note_erasure() -> None:
    Site.change(erased_at=timezone.now(), data_changed_at=timezone.now())


@receiver(post_delete, sender=User)
def erase_traces(instance: User, **_: Any) -> None:
    """What names an account without a foreign key to it, whoever deleted it."""
    typed = Q(username__iexact=instance.username) | Q(
        username__iexact=instance.email or instance.username
    )
    AccessAttempt.objects.filter(typed).delete()
    LogEntry.objects.filter(content_type__model="user", object_id=instance.pk).update(
        object_repr="A deleted user"
    )
    store, sessions = SessionStore(), Session.objects.values_list("pk", "session_data")
    theirs = [
        key
        for key, data in sessions.iterator()
        if store.decode(data).get(SESSION_KEY) == str(instance.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()
    note_erasure()
