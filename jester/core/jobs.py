"""Long work, recorded in the database and run by one process at a time under a lease."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Self

from django.db import DatabaseError, IntegrityError, connection, models
from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import UserError

LEASE = timedelta(seconds=20)
HEARTBEAT_SECONDS = 1
LAPSED = "It stopped before it finished: its process was killed, or lost the database or Redis."

Progress = Callable[[str, float], None]  # what is being done, and the share that is done

logger = logging.getLogger(__name__)


def quietly(step: str, share: float) -> None:
    """Progress that nobody watches."""


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    requested_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    step = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)

    watcher: Progress = staticmethod(quietly)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="running"), name="%(class)s_one_running"
            )
        ]

    @property
    def pending(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def seconds(self) -> float | None:
        if self.started_at is None:
            return None
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()

    @classmethod
    def count_queued(cls) -> int:
        return cls._default_manager.filter(state=State.QUEUED).count()

    @classmethod
    def is_being_worked_on(cls) -> bool:
        running = cls._default_manager.filter(state=State.RUNNING)
        return running.filter(lease_until__gt=timezone.now()).exists()

    @classmethod
    def claim_next(cls) -> Self | None:
        cls._fail_lapsed()
        job = cls._default_manager.filter(state=State.QUEUED).order_by("pk").first()
        return job if job and job._claim() else None

    def start(self, watcher: Progress = quietly) -> None:
        """Save this new job as the running one, after waiting for any that runs now."""
        self.watcher = watcher
        while True:
            self._fail_lapsed()
            vars(self).update(self._started())
            with suppress(IntegrityError), writing():
                self.save()
                return
            watcher(f"Waiting for another {self._meta.verbose_name} to end", 0)
            time.sleep(0.5)

    @staticmethod
    def _started() -> dict[str, object]:
        now = timezone.now()
        return {"state": State.RUNNING, "started_at": now, "lease_until": now + LEASE}

    def _claim(self) -> bool:
        with suppress(IntegrityError), writing():
            return self._change(State.QUEUED, **self._started())
        return False

    @classmethod
    def _fail_lapsed(cls) -> None:
        lapsed = cls._default_manager.filter(state=State.RUNNING, lease_until__lt=timezone.now())
        if lapsed.exists():  # reading first spares SQLite a write on every tick
            lapsed.update(state=State.FAILED, message=LAPSED, finished_at=timezone.now())

    def _change(self, while_in: State, **fields: object) -> bool:
        changed = type(self)._default_manager.filter(pk=self.pk, state=while_in).update(**fields)
        if changed:
            vars(self).update(fields)
        return bool(changed)

    def report(self, step: str, progress: float) -> None:
        self.step, self.progress = step[:200], progress
        self.watcher(step, progress)

    def finish(self, **fields: object) -> None:
        """Call this in the transaction that makes the work count, which it undoes if too late."""
        done = {"state": State.DONE, "finished_at": timezone.now(), "progress": 1}
        if not self._change(State.RUNNING, **done | fields):
            raise UserError(LAPSED)
        logger.info("Job done", extra={"job": str(self), "seconds": self.seconds})

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep the lease alive, and record any error as the reason that the job failed."""
        stop = threading.Event()
        heart = threading.Thread(target=self._beat, args=[stop], daemon=True)
        heart.start()
        try:
            self._renew_lease()  # the work can be over before its first heartbeat
            yield
        except BaseException as error:
            why = str(error) if isinstance(error, UserError) else repr(error)
            logger.info("Job failed", extra={"job": str(self), "why": why})
            with suppress(DatabaseError):  # then the lease lapses instead
                failed = {"state": State.FAILED, "finished_at": timezone.now(), "message": why}
                self._change(State.RUNNING, **failed)
            raise
        finally:
            stop.set()
            heart.join()

    def _renew_lease(self) -> None:
        row = type(self)._default_manager.filter(pk=self.pk, state=State.RUNNING)
        with writing():
            row.update(lease_until=timezone.now() + LEASE, step=self.step, progress=self.progress)

    def _beat(self, stop: threading.Event) -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            try:
                self._renew_lease()
            except DatabaseError:
                connection.close()  # the next beat reconnects
        connection.close()


def run_next(kind: type[Job], work: Callable[..., object]) -> None:
    """Run the oldest queued job of this kind. Staff read a refusal on the job's own page."""
    if job := kind.claim_next():
        with suppress(UserError), job.working():
            work(job)
