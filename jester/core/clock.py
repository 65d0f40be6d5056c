"""Comparing stored times with a clock that may since have been set back."""

from datetime import datetime, timedelta

from django.utils import timezone

SKEW = timedelta(seconds=5)  # between machines


def time_since(moment: datetime | None) -> timedelta:
    """A moment that never was, or that seems yet to come, counts as long ago."""
    if moment is None or (elapsed := timezone.now() - moment) < -SKEW:
        return timedelta.max
    return max(elapsed, timedelta())
