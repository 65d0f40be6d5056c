"""A training's rounds as Celery chords, on a queue where nothing else can keep them waiting.

Messages carry only numbers. Everything else is in the database, where the first copy of each block
stands. So a task that is delivered twice does no harm, and after a lost one the attempt dies.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import chord

from jester.celery import SHARES_QUEUE, app
from jester.core.database import writing
from jester.core.jobs import State
from jester.training import copying
from jester.training.models import ScratchBlock, Training
from jester.training.rounds import COPYING, Rounds
from recommender import storage

MAX_SHARES = 32


class SharedScratch:
    def __init__(self, training: Training) -> None:
        self.training = training
        self.blocks = ScratchBlock.objects.filter(training=training)

    @writing()
    def add(self, key: Hashable, block: bytes) -> None:
        # Locked, so that nothing is added once the attempt has been cleaned up after.
        if _running(self.training.pk, self.training.attempts).select_for_update().values("pk"):
            self.blocks.get_or_create(training=self.training, key=key, defaults={"data": block})

    def read(self, key: Hashable) -> bytes:
        return bytes(self.blocks.get(key=str(key)).data)

    def __setitem__(self, key: str, value: object) -> None:
        self.add(key, storage.dumps(value))

    def __getitem__(self, key: str) -> Any:
        return storage.loads(self.read(key))

    def __delitem__(self, key: str) -> None:
        self.blocks.filter(key=key).delete()


def train_everywhere(training: Training, plan: copying.Plan) -> None:
    SharedScratch(training)["plan"] = plan
    send_round(training.pk, training.attempts, min(len(plan.ranges), MAX_SHARES), COPYING)


def send_round(training_id: int, attempt: int, shares: int, round_: int) -> None:
    where = training_id, attempt, shares, round_
    try:
        chord([summarise.si(*where, share) for share in range(shares)])(learn.si(*where))
    except Exception as error:  # Kombu, Redis and Celery each report an outage their own way
        raise ConnectionError(f"Could not send tasks through Redis: {error}") from error


def _running(training_id: int, attempt: int) -> Any:
    return Training.objects.filter(pk=training_id, attempts=attempt, state=State.RUNNING)


@contextmanager
def _joining(training: Training, shares: int) -> Iterator[Rounds]:
    scratch = SharedScratch(training)
    # A block that has gone was of a round that is over: this task is a second delivery.
    with training.working(), suppress(ScratchBlock.DoesNotExist):
        yield Rounds(training, scratch, scratch, shares)


@app.task(queue=SHARES_QUEUE, ignore_result=False)
def summarise(training_id: int, attempt: int, shares: int, round_: int, share: int) -> None:
    if training := _running(training_id, attempt).first():
        with _joining(training, shares) as rounds:
            rounds.summarise(round_, share)


@app.task(queue=SHARES_QUEUE)
def learn(training_id: int, attempt: int, shares: int, round_: int) -> None:
    if training := _running(training_id, attempt).first():
        with _joining(training, shares) as rounds:
            if rounds.learn(round_):
                send_round(training_id, attempt, shares, round_ + 1)
