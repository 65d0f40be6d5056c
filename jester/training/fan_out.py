"""A training spread over many workers, as one Celery chord for each pass over the ratings.

Messages carry only numbers. Everything else is in the database, where the first copy of each part
stands, so a task that is delivered twice does no harm, and a lost one only lets the lease lapse.
"""

import operator
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from celery import chord

from jester.celery import app
from jester.core.jobs import State, quietly
from jester.training import fitting, switching
from jester.training.models import Part, Training
from recommender import storage

MAX_SHARES = 32
COPYING = -1  # the round before the first


class Parts:
    def __init__(self, training: Training) -> None:
        self.training = training

    def add(self, key: Hashable, block: bytes) -> None:
        Part.objects.get_or_create(training=self.training, key=key, defaults={"data": block})

    def read(self, key: Hashable) -> bytes:
        return bytes(Part.objects.get(training=self.training, key=str(key)).data)

    def __setitem__(self, key: str, value: object) -> None:
        self.add(key, storage.dumps(value))

    def __getitem__(self, key: str) -> Any:
        return storage.loads(self.read(key))

    def __contains__(self, key: str) -> bool:
        return Part.objects.filter(training=self.training, key=key).exists()


def train_everywhere(training: Training) -> None:
    Parts(training)["plan"] = plan = fitting.make_plan(training)
    shares = min(len(plan.ranges), MAX_SHARES)
    _send_round(training.pk, COPYING, max(shares, 1))


def _send_round(training_id: int, round_: int, shares: int) -> None:
    header = [work_on_share.si(training_id, round_, share, shares) for share in range(shares)]
    chord(header)(finish_round.si(training_id, round_, shares))


@contextmanager
def _joining(training: Training, round_: int) -> Iterator[Parts]:
    training.report(
        "Reading ratings" if round_ == COPYING else "Fitting", min(0.15 * (round_ + 2), 0.9)
    )
    with training.working():
        yield Parts(training)


def _running(training_id: int) -> Training | None:
    return Training.objects.filter(pk=training_id, state=State.RUNNING).first()


@app.task(ignore_result=False)
def work_on_share(training_id: int, round_: int, share: int, shares: int) -> None:
    if not (training := _running(training_id)):
        return
    with _joining(training, round_) as parts:
        plan, ranges = parts["plan"], slice(share, None, shares)
        parts[f"summary {round_} {share}"] = (
            fitting.copy_ratings(training, plan, ranges, parts, quietly)
            if round_ == COPYING
            else fitting.summarise(training, plan, parts[f"draft {round_}"], round_, ranges, parts)
        )


@app.task
def finish_round(training_id: int, round_: int, shares: int) -> None:
    training = _running(training_id)
    if not training or f"draft {round_ + 1}" in Parts(training):
        return
    with _joining(training, round_) as parts:
        summaries = (parts[f"summary {round_} {share}"] for share in range(shares))
        if round_ == COPYING:
            parts["census"] = census = reduce(operator.add, summaries)
            draft = fitting.make_draft(training, parts["plan"], census)
        else:
            draft = parts[f"draft {round_}"]
            fitting.learn(draft, round_, reduce(fitting.add_summaries, summaries))
        if round_ + 1 == fitting.count_rounds(draft):
            switching.conclude(training, draft, parts["census"].held_out)
        else:
            parts[f"draft {round_ + 1}"] = draft
            _send_round(training_id, round_ + 1, shares)
