import time
from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.utils import timezone

from jester.celery import app
from jester.core.models import Counter, Site, Submission
from jester.ratings import figures
from jester.ratings.activity import activity
from jester.ratings.tally import tally
from jester.training.models import Training

SIGN_OF_LIFE_EVERY = timedelta(seconds=10)


@app.task
def tend() -> None:
    seen, now = Site.load().worker_seen_at, timezone.now()
    if seen is None or now - seen > SIGN_OF_LIFE_EVERY:
        Site.change(worker_seen_at=now)
    if not Training.is_being_worked_on():  # its tasks would queue behind these, and its lease lapse
        figures.refresh_if_stale("tally", tally)
        figures.refresh_if_stale("activity", activity)
    figures.refresh("sweep", sweep, rest=timedelta(minutes=10))


def sweep() -> dict[str, Any]:
    Counter.objects.filter(expires__lt=time.time()).delete()
    Submission.objects.filter(expires__lt=time.time()).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    return {}
