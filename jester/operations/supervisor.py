"""Keeping the site's processes running."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from jester.core.errors import UserError

RESTART_PAUSE = 1.0
STARTING_SECONDS = 15.0
STOP_PATIENCE = 5.0

logger = logging.getLogger(__name__)


class Child:
    """A process in a group of its own, which ends itself if its standard input closes."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments, self.has_run = arguments, False
        self.start()

    def start(self) -> None:
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jester.operations.children", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            start_new_session=True,
            env=os.environ | {"JESTER_LOG_LEVEL": os.environ.get("JESTER_LOG_LEVEL") or "INFO"},
        )

    def revive(self) -> None:
        status = self.process.poll()
        self.has_run |= time.monotonic() - self.started_at > STARTING_SECONDS
        has_failed = status is not None and status > 0  # a signal is no fault of its own
        if has_failed and not self.has_run:
            raise UserError(
                f"The {self.arguments[0]} process could not start. It gave its reason above."
            )
        if status is not None and time.monotonic() - self.started_at > RESTART_PAUSE:
            details = {"role": self.arguments[0], "status": self.process.returncode}
            logger.warning("Restarting a process that died", extra=details)
            self.end(0)
            self.start()

    def end(self, patience: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        with suppress(ProcessLookupError):  # its own children may have outlived it
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def supervise(roles: Sequence[Sequence[str]], announce: Callable[[], bool]) -> None:
    """Run until told to stop. `announce` is called until it says that it has."""
    stop_signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: stop_signals.append(received))
    children, announced = [Child(arguments) for arguments in roles], False
    try:
        while not stop_signals:
            announced = announced or announce()
            for child in children:
                child.revive()
            time.sleep(0.1)
    finally:
        deadline = time.monotonic() + STOP_PATIENCE
        for child in children:
            child.process.terminate()
        for child in children:
            child.end(max(deadline - time.monotonic(), 0))
