"""Keeping summaries fresh for a small share of a worker's time, however big the site grows."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from jester.ratings.models import Figure, microseconds
from jester.ratings.scan import anything_new_since

Compute = Callable[[], dict[str, Any]]

LEAST_REST = timedelta(seconds=4)
REST_PER_WORK = 20
LEAST_CLAIM = timedelta(minutes=1)


def read(name: str) -> Figure:
    return Figure.objects.filter(name=name).first() or Figure(name=name)


def recompute(name: str, compute: Compute, rest: timedelta = LEAST_REST) -> None:
    started = timezone.now()
    data = compute()
    took = timezone.now() - started
    fields = {
        "data": data,
        "computed_at": started,
        "seconds": took.total_seconds(),
        "resting_until": started + took + max(rest, took * REST_PER_WORK),
    }
    Figure.objects.update_or_create(name=name, defaults=fields)


def refresh(name: str, compute: Compute, rest: timedelta = LEAST_REST) -> None:
    """Recompute, unless the figure is resting or another worker has claimed it."""
    figure, now = Figure.objects.get_or_create(name=name)[0], timezone.now()
    rested = Figure.objects.filter(name=name, resting_until__lte=now)
    claimed_until = now + LEAST_CLAIM + timedelta(seconds=3 * figure.seconds)
    if figure.resting_until <= now and rested.update(resting_until=claimed_until):
        recompute(name, compute, rest)


def refresh_if_stale(name: str, compute: Compute) -> None:
    computed_at = read(name).computed_at
    from_today = computed_at is not None and computed_at.date() == timezone.now().date()
    if not from_today or anything_new_since(microseconds(computed_at)):
        refresh(name, compute)
