"""Jokes that have a date: the joke of the day, and those that wait to go live."""

from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from jester.core.database import writing
from jester.jokes.models import DailyJoke, Joke, Status, announce_catalogue_change

BEST_IN_TURN = 365


def days_so_far() -> QuerySet[DailyJoke]:
    """Latest first. Each has a joke that anyone can be shown."""
    days = DailyJoke.objects.filter(joke__status=Status.LIVE, joke__adult=False)
    return days.filter(date__lte=timezone.now().date()).select_related("joke")


def joke_of_the_day() -> Joke | None:
    """The staff's choice, or else whichever of the best has waited longest for its turn."""
    today = timezone.now().date()
    if day := days_so_far().filter(date=today).first():
        return day.joke
    best = Joke.objects.shown().order_by("-merit", "pk").values("pk")[:BEST_IN_TURN]
    last_day = Max("days__date", filter=Q(days__date__lt=today))
    waiting = Joke.objects.filter(pk__in=best).exclude(days__date__gt=today).annotate(last=last_day)
    if joke := waiting.order_by(F("last").asc(nulls_first=True), "-merit", "pk").first():
        with writing():
            DailyJoke.objects.update_or_create(date=today, defaults={"joke": joke})
    return joke


def publish_what_is_due() -> None:
    due = Joke.objects.filter(status=Status.SCHEDULED, live_at__lte=timezone.now())
    if due.exists():
        with writing():
            due.update(status=Status.LIVE, created_at=timezone.now())
            announce_catalogue_change()
