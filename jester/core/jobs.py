"""Work in the background: recorded in the database, and run by one process at a time.

A running job's process beats a heart. If that stops, or storage fails, the job is queued again, a
little later each time, until its attempts are used up.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Self

from django.db import DatabaseError, Error, IntegrityError, connection, models
from django.utils import timezone

from jester.core.clock import time_since
from jester.core.database import writing
from jester.core.errors import UserError

HEARTBEAT_SECONDS = 1
DEAD_AFTER = timedelta(seconds=20)
BACK_OFF = [timedelta(seconds=5), timedelta(seconds=60)]  # before the second and third attempts
DIED = "It stopped before it finished: its process was killed, or lost the database or Redis."

Progress = Callable[[str, float], None]  # what is being done, and the share that is done

logger = logging.getLogger(__name__)


def no_progress(step: str, share: float) -> None:
    """Progress that nobody watches."""


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Failure(models.TextChoices):
    DIED = "died"
    STORAGE = "storage"
    REFUSED = "refused"
    CRASHED = "crashed"

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, UserError):
            return cls.REFUSED
        return cls.STORAGE if isinstance(error, Error | OSError) else cls.CRASHED


PENDING = [State.QUEUED, State.RUNNING]
WORTH_RETRYING = [Failure.DIED, Failure.STORAGE]
REQUEUED = {
    "state": State.QUEUED,
    "attempts": 0,
    "failure": "",
    "finished_at": None,
    "progress": 0,
    "step": "",
    "message": "",
}


class Job(models.Model):
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    failure = models.CharField(max_length=10, choices=Failure, blank=True)  # of the last attempt
    by_command = models.BooleanField(default=False)  # then no worker takes it over
    requested_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    step = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)

    watcher: Progress = staticmethod(no_progress)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="running"), name="%(class)s_one_running"
            )
        ]

    @property
    def pending(self) -> bool:
        return self.state in PENDING

    @property
    def seconds(self) -> float | None:
        if self.started_at is None:
            return None
        return max(((self.finished_at or timezone.now()) - self.started_at).total_seconds(), 0)

    @classmethod
    def count_queued(cls) -> int:
        return cls._default_manager.filter(state=State.QUEUED).count()

    @classmethod
    def any_pending(cls) -> bool:
        return cls._default_manager.filter(state__in=PENDING).exists()

    @classmethod
    def claim_next(cls) -> Self | None:
        if cls._is_one_running():
            return None
        queued = cls._default_manager.filter(state=State.QUEUED).order_by("pk")
        if job := next((each for each in queued if each._has_backed_off()), None):
            with suppress(IntegrityError):
                return job if job._change(State.QUEUED, **job._next_attempt()) else None
        return None

    def start(self, watcher: Progress = no_progress) -> None:
        """Save this new job as the running one, for a command, after any that runs now."""
        self.watcher, self.by_command = watcher, True
        while True:
            if not self._is_one_running():
                vars(self).update(self._next_attempt(), attempts=1)
                with suppress(IntegrityError), writing():
                    self.save()
                    return
            watcher(f"Waiting for another {self._meta.verbose_name} to end", 0)
            time.sleep(0.5)

    def _next_attempt(self) -> dict[str, Any]:
        now = timezone.now()
        begun = {"started_at": now, "heartbeat_at": now, "finished_at": None}
        return {"state": State.RUNNING, "attempts": self.attempts + 1, **begun}

    def _has_backed_off(self) -> bool:
        return not self.attempts or time_since(self.finished_at) >= BACK_OFF[self.attempts - 1]

    @classmethod
    def _is_one_running(cls) -> bool:
        running = cls._default_manager.filter(state=State.RUNNING).first()
        if running and time_since(running.heartbeat_at) > DEAD_AFTER:
            running._fail(Failure.DIED, DIED)
            return False
        return running is not None

    def _change(self, while_in: State, **fields: Any) -> bool:
        """Only for this attempt: an earlier one that was given up on may still be running."""
        row = type(self)._default_manager.filter(pk=self.pk, state=while_in, attempts=self.attempts)
        with writing():
            changed = row.update(**fields)
        if changed:
            vars(self).update(fields)
        return bool(changed)

    def _fail(self, failure: Failure, message: str) -> None:
        again = failure in WORTH_RETRYING and not self.by_command and self.attempts <= len(BACK_OFF)
        ended = {"failure": failure, "message": message, "finished_at": timezone.now()}
        with writing():
            if self._change(State.RUNNING, state=State.QUEUED if again else State.FAILED, **ended):
                self.clean_up()
        logger.info("Job failed", extra={"job": str(self), "failure": failure, "why": message})

    def clean_up(self) -> None:
        """Remove what an attempt leaves behind, however it ended."""

    def report(self, step: str, progress: float) -> None:
        self.step, self.progress = step[:200], progress
        self.watcher(step, progress)

    def finish(self, **fields: Any) -> None:
        """Call this in the transaction that makes the work count, which it undoes if too late."""
        done = {"state": State.DONE, "finished_at": timezone.now(), "progress": 1}
        if not self._change(State.RUNNING, **done | {"failure": "", "message": ""} | fields):
            raise UserError(DIED)
        self.clean_up()
        self.log_done()

    def log_done(self) -> None:
        logger.info("Job done", extra={"job": str(self), "seconds": self.seconds})

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep the heart beating, and record any error as the reason that the attempt failed."""
        stop = threading.Event()
        heart = threading.Thread(target=self._keep_beating, args=[stop], daemon=True)
        heart.start()
        try:
            self._beat()  # the work can be over before the thread's first
            yield
        except BaseException as error:
            with suppress(DatabaseError):  # then it is found dead instead
                self._fail(
                    Failure.of(error), str(error) if isinstance(error, UserError) else repr(error)
                )
            raise
        finally:
            stop.set()
            heart.join()

    def _beat(self) -> None:
        self._change(
            State.RUNNING, heartbeat_at=timezone.now(), step=self.step, progress=self.progress
        )

    def _keep_beating(self, stop: threading.Event) -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            try:
                self._beat()
            except DatabaseError:
                connection.close()  # the next beat reconnects
        connection.close()
