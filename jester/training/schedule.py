"""When to train."""

from datetime import timedelta

from jester.core.clock import time_since
from jester.core.database import writing
from jester.core.jobs import State
from jester.ratings.changes import anything_new_since
from jester.ratings.models import Rater, Rating
from jester.training import switching
from jester.training.models import Policy, Training
from jester.training.snapshot import current

LEAST_WAIT = timedelta(seconds=10)
WAIT_PER_WORK = 3  # so that a big site's workers do more than train
WAIT_AFTER_FAILING = timedelta(hours=1)


@writing()
def request_training() -> Training:
    """Queue a training for a worker, unless one is queued already."""
    recipe = Policy.locked().recipe
    return Training.objects.filter(state=State.QUEUED).first() or Training.objects.create(**recipe)


def request_due() -> None:
    if training_is_due():
        request_training()


def training_is_due() -> bool:
    if Training.any_pending():
        return False
    policy, last = Policy.load(), Training.objects.order_by("-pk").first()
    interval = timedelta(minutes=policy.retrain_minutes)
    if last is None:
        return bool(interval) and Rating.objects.exists()
    waited = time_since(last.finished_at)
    if waited < max(LEAST_WAIT, timedelta(seconds=last.seconds or 0) * WAIT_PER_WORK):
        return False
    cannot_wait = policy.adopting or switching.must_be_forgotten().exists()
    cannot_wait |= current(poll=True).model_is_damaged
    if last.state == State.FAILED:
        pause = interval if last.by_command else max(interval, WAIT_AFTER_FAILING)
        return waited >= pause and (cannot_wait or bool(interval))
    if cannot_wait:
        return True
    if not (interval and anything_new_since(last.cutoff)):
        return False
    return waited >= interval or _has_grown_since(last)


def _has_grown_since(training: Training) -> bool:
    """Whether the ratings have doubled, or an import has brought more."""
    newer = Rating.objects.filter(rated_at__gt=training.cutoff).values("rated_at")
    imported = Rater.objects.filter(pk__gt=training.last_rater, source__ready=True)
    return newer[training.n_ratings :].exists() or imported.exists()
