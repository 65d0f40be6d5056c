"""The processes that `serve` runs: python -m jester.operations.children ROLE …"""

import logging
import os
import resource
import signal
import sys
import threading
import warnings
from tempfile import TemporaryDirectory
from typing import Any

JOB_THREADS = 5  # one for each kind of job, and one to look for more
OPEN_FILES = 10_240  # each connection takes one, and this is the most that macOS allows


def web(host: str, port: str, workers: str) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(OPEN_FILES, most), most))
    with TemporaryDirectory(prefix="jester-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        Granian(
            "jester.operations.gateway:application",
            address=host,
            port=int(port),
            interface=Interfaces.RSGI,
            workers=int(workers),
            http=HTTPModes.http1,
            websockets=False,
            backpressure=OPEN_FILES,
            backlog=4096,
            respawn_failed_workers=True,
            respawn_interval=0.5,
            workers_kill_timeout=1,
            log_level=LogLevels.error,
            log_dictconfig={"loggers": {}},
        ).serve()


def celery(role: str, work: str = "") -> None:
    """A worker does either jobs, side by side in threads, or shares of a training, one by one."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    from celery.exceptions import SecurityWarning
    from celery.signals import setup_logging, worker_ready

    from jester.celery import JOBS_QUEUE, SHARES_QUEUE, app

    warnings.simplefilter("ignore", SecurityWarning)  # about root; it applies to the whole site
    setup_logging.connect(lambda **_: None, weak=False)  # Django's settings have done it
    os.nice(5)  # visitors come first
    if role == "beat":
        app.start(["--quiet", "beat"])
        return
    if not app.conf.result_backend:  # with no Redis, the broker is in this process's memory
        beat = threading.Thread(target=run_beat, args=[app], daemon=True)
        worker_ready.connect(lambda **_: beat.start(), weak=False)
    # Never a fork, which neither database connections nor OpenMP survive.
    pools = {
        "jobs": ["--queues", JOBS_QUEUE, "--pool", "threads", "--concurrency", str(JOB_THREADS)],
        "shares": ["--queues", SHARES_QUEUE, "--pool", "solo", "--prefetch-multiplier", "1"],
    }
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", *pools[work], *alone])


def run_beat(app: Any) -> None:
    """Beat, inside a worker. Without it no job would run, so if it fails, the process does."""
    from celery.beat import Service

    try:
        Service(app, scheduler_cls=app.conf.beat_scheduler).start()
    except Exception:
        logging.getLogger(__name__).exception("Beat failed")
        os._exit(1)


def end_with_supervisor() -> None:
    """Its end of the pipe closes even if it is killed outright."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=end_with_supervisor, daemon=True).start()
    role, *arguments = sys.argv[1:]
    if role == "web":
        web(*arguments)
    else:
        celery(role, *arguments)
