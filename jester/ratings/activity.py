"""What visitors have been doing lately, for the dashboard."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Avg, Count, F, QuerySet, Sum
from django.db.models.functions import Abs
from django.utils import timezone

from jester.jokes.gauge_sets import active_gauge_set
from jester.ratings.models import LEFT_OUT, SERVED, STEPS, Rater, Rating, Reason, microseconds

DAYS = 14
DAY = timedelta(days=1)


def activity() -> dict[str, Any]:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today - DAY * back for back in reversed(range(DAYS))]
    recent = Rating.objects.filter(rated_at__gte=microseconds(days[0]), value__isnull=False)
    trusted = recent.exclude(rater__standing__in=LEFT_OUT)
    return {
        "days": [day.day for day in days],
        "raters": [
            Rater.objects.filter(created_at__range=(day, day + DAY)).count() for day in days
        ],
        "ratings": [_on(day, recent).count() for day in days],
        "served": _served(trusted),
        "errors": trusted.filter(predicted__isnull=False, baseline__isnull=False).aggregate(
            count=Count("value"), model=_error("predicted"), popularity=_error("baseline")
        ),
        "gauge": _gauge_funnel(since=days[0]),
    }


def _on(day: datetime, ratings: QuerySet[Rating]) -> QuerySet[Rating]:
    return ratings.filter(rated_at__gte=microseconds(day), rated_at__lt=microseconds(day + DAY))


def _error(prediction: str) -> Any:
    return Avg(Abs(F("value") - F(prediction))) / STEPS


def _served(ratings: QuerySet[Rating]) -> dict[str, dict[str, float]]:
    """The count, share and mean of the ratings of jokes that the site chose: by reason, and all."""
    served = ratings.filter(reason__in=SERVED).values_list("reason")
    rows = {
        Reason(reason).label: sums
        for reason, *sums in served.annotate(Count("value"), Sum("value"))
    }
    if not rows:
        return {}
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    return {
        str(name): {"count": count, "share": count / rows["all"][0], "mean": total / count / STEPS}
        for name, (count, total) in rows.items()
    }


def _gauge_funnel(since: datetime) -> dict[str, Any]:
    """Of the raters who were given the active set, how many answered each of its jokes."""
    if not (gauge_set := active_gauge_set()):
        return {}
    raters = Rater.objects.filter(gauge_set=gauge_set, created_at__gte=since).exclude(
        standing__in=LEFT_OUT
    )
    jokes = gauge_set.live_joke_ids()
    answers = Rating.objects.filter(rater__in=raters, joke__in=jokes)
    answered = dict(answers.values_list("joke").annotate(Count("reason")))
    return {
        "id": gauge_set.pk,
        "started": raters.count(),
        "answered": [answered.get(joke, 0) for joke in jokes],
        "completed": answers.values("rater")
        .annotate(n=Count("value"))
        .filter(n=len(jokes))
        .count(),
    }
