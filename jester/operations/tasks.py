"""Beat's ticks only prompt workers to look in the database, so a lost message loses nothing."""

from datetime import timedelta

from django.utils import timezone

from jester.celery import TICK_EXPIRES, app
from jester.core.clock import time_since
from jester.core.models import Site
from jester.operations.queues import QUEUES

SIGN_OF_LIFE_EVERY = timedelta(seconds=10)


@app.task
def tick() -> None:
    for name in QUEUES:
        run_queue.apply_async((name,), expires=TICK_EXPIRES)


@app.task
def run_queue(name: str) -> None:
    if time_since(Site.load().worker_seen_at) > SIGN_OF_LIFE_EVERY:
        Site.change(worker_seen_at=timezone.now())
    QUEUES[name].run()
