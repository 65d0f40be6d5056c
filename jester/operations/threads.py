import asyncio
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Threads:
    """Runs blocking work for an event loop, at a fraction of ThreadPoolExecutor's cost a call."""

    def __init__(self, count: int) -> None:
        self._queue: SimpleQueue[tuple[Callable[[], Any], asyncio.Future[Any]]] = SimpleQueue()
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def run(self, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        future = asyncio.get_running_loop().create_future()
        self._queue.put((partial(work, *arguments), future))
        return future

    def _work(self) -> None:
        while True:
            work, future = self._queue.get()
            if future.cancelled():
                continue
            try:
                settle = partial(future.set_result, work())
            except Exception as error:
                settle = partial(future.set_exception, error)
            future.get_loop().call_soon_threadsafe(_unless_cancelled, future, settle)


def _unless_cancelled(future: asyncio.Future[Any], settle: Callable[[], None]) -> None:
    if not future.cancelled():
        settle()
