"""The jobs that recur. Each rests in proportion to its work, however big the site grows."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from jester.core.clock import time_since
from jester.core.database import writing
from jester.core.jobs import PENDING, REQUEUED, State
from jester.core.models import Chore, Counter, Submission
from jester.jokes.schedule import publish_what_is_due
from jester.ratings.activity import activity
from jester.ratings.changes import anything_new_since
from jester.ratings.models import microseconds
from jester.ratings.tally import tally
from jester.training import experiments, freshening
from jester.transfer import uploads

REST_PER_WORK = 20
REST_AFTER_FAILING = timedelta(minutes=5)


class ChoreKind(NamedTuple):
    work: Callable[[], dict[str, Any] | None]
    least_rest: timedelta = timedelta(seconds=4)
    follows_ratings: bool = True  # so it is done only when they have changed, or the day has


@writing()
def clear_out() -> None:
    for model in (Counter, Submission):
        model.objects.filter(expires__lt=time.time()).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    uploads.drop_old_uploads()


CHORE_KINDS = {
    "tally": ChoreKind(tally),  # first, since it flags the scripts that the others leave out
    "activity": ChoreKind(activity),
    "comparisons": ChoreKind(experiments.measure_all),
    "freshening": ChoreKind(freshening.freshen, timedelta(seconds=20), follows_ratings=False),
    "scheduled jokes": ChoreKind(publish_what_is_due, timedelta(seconds=20), follows_ratings=False),
    "clearing out": ChoreKind(clear_out, timedelta(minutes=2), follows_ratings=False),
}


def request_due() -> None:
    for name, kind in CHORE_KINDS.items():
        chore = Chore.objects.get_or_create(name=name)[0]
        if not chore.pending and _is_due(chore, kind):
            with writing():
                Chore.objects.filter(name=name).exclude(state__in=PENDING).update(**REQUEUED)


def _is_due(chore: Chore, kind: ChoreKind) -> bool:
    rest = max(kind.least_rest, timedelta(seconds=REST_PER_WORK * (chore.seconds or 0)))
    if chore.state == State.FAILED:
        return time_since(chore.finished_at) >= max(rest, REST_AFTER_FAILING)
    if time_since(chore.finished_at) < rest:
        return False
    as_of = chore.result_as_of
    if not kind.follows_ratings or as_of is None or as_of.date() != timezone.now().date():
        return True
    return anything_new_since(microseconds(as_of))


def do(chore: Chore) -> None:
    chore.finish(result=CHORE_KINDS[chore.name].work() or {}, result_as_of=chore.started_at)
