"""Asking for a training, and running one in this process."""

from datetime import timedelta

from django.utils import timezone

from jester.core.jobs import LAPSED, Progress, State, quietly
from jester.core.spool import spool
from jester.ratings.models import Rater, Rating
from jester.ratings.scan import anything_new_since
from jester.training import fitting, switching
from jester.training.models import Policy, Training
from jester.training.snapshot import current

LEAST_WAIT = timedelta(seconds=10)
WAIT_PER_WORK = 3  # so that a big site's workers do more than train
EVERYONE = slice(None)


def request_training(forced: bool = False) -> Training:
    """Queue a training for a worker, unless one is queued already."""
    training = Training.objects.filter(state=State.QUEUED).first()
    if training is None:
        return Training.objects.create(**Policy.load().recipe, forced=forced)
    Training.objects.filter(pk=training.pk).update(forced=forced or training.forced)
    return training


def release_rollback() -> Training:
    Policy.change(pinned=False)
    return request_training()


def training_is_due() -> bool:
    policy, trainings = Policy.load(), Training.objects.order_by("-pk")
    if trainings.filter(state__in=[State.QUEUED, State.RUNNING]).exists():
        return False
    last, last_done = trainings.first(), trainings.filter(state=State.DONE).first()
    if last is None or last.finished_at is None:
        return policy.retrain_minutes > 0 and Rating.objects.exists()
    waited = timezone.now() - last.finished_at
    if last.message == LAPSED:
        return True
    if waited < max(LEAST_WAIT, timedelta(seconds=last.seconds or 0) * WAIT_PER_WORK):
        return False
    if current(poll=True).model_is_damaged and last == last_done:
        return True
    if switching.must_be_forgotten().exists():
        return True
    if policy.retrain_minutes == 0 or (last_done and not anything_new_since(last_done.cutoff)):
        return False
    return waited >= timedelta(minutes=policy.retrain_minutes) or (
        last == last_done and _has_grown_since(last)
    )


def _has_grown_since(training: Training) -> bool:
    """Whether the ratings have doubled, or an import has brought more."""
    newer = Rating.objects.filter(rated_at__gt=training.cutoff).values("rated_at")
    imported = Rater.objects.filter(pk__gt=training.last_rater, source__ready=True)
    return newer[training.n_ratings :].exists() or imported.exists()


def train_now(watcher: Progress = quietly) -> Training:
    training = Training()
    training.start(watcher)
    with training.working():
        train_here(training)
    return training


def train_here(training: Training) -> None:
    plan = fitting.make_plan(training)
    with spool() as scratch:
        census = fitting.copy_ratings(training, plan, EVERYONE, scratch, training.report)
        draft = fitting.make_draft(training, plan, census)
        round_ = 0
        while round_ < (rounds := fitting.count_rounds(draft)):
            training.report("Fitting", 0.7 + 0.25 * round_ / max(rounds, 10))
            summaries = fitting.summarise(training, plan, draft, round_, EVERYONE, scratch)
            fitting.learn(draft, round_, summaries)
            round_ += 1
    switching.conclude(training, draft, census.held_out)
