"""Something that a process holds in memory, and reloads when another has announced a change."""

import threading
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from jester.core.models import Site

POLL_SECONDS = 1.0
T = TypeVar("T")


class Revisions(NamedTuple):
    anything: int = 0
    catalogue: int = 0


class Polled(Generic[T]):
    def __init__(self, load: Callable[[Revisions, T | None], T]) -> None:
        """`load` is given the value before, so that it can keep the parts that have not changed."""
        self._load, self._lock = load, threading.Lock()
        self.forget()

    def forget(self) -> None:
        self._value: T | None = None
        self._revisions, self._local_revision, self._polled_at = Revisions(), 0, 0.0

    @property
    def last_known(self) -> T | None:
        """For when the database cannot be asked."""
        return self._value

    def get(self, poll: bool = False) -> T:
        """At most a second out of date, or up to date if `poll` is set."""
        must_ask = poll or self._local_revision != Site.local_revision
        # While one thread reloads, the others carry on with what there is.
        may_wait = time.monotonic() - self._polled_at < POLL_SECONDS or self._lock.locked()
        if self._value is not None and may_wait and not must_ask:
            return self._value
        with self._lock:
            local_revision = Site.local_revision
            stored = Site.objects.values_list("revision", "catalogue_revision").first()
            revisions = Revisions(*stored or ())
            if self._value is None or revisions != self._revisions:
                self._value, self._revisions = self._load(revisions, self._value), revisions
            self._local_revision, self._polled_at = local_revision, time.monotonic()
            return self._value
