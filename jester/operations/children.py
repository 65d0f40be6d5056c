"""The processes that `serve` runs: python -m jester.operations.children ROLE …"""

import os
import resource
import signal
import sys
import threading
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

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


def celery(role: str) -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    from celery.exceptions import SecurityWarning
    from celery.signals import setup_logging

    from jester.celery import app

    warnings.simplefilter("ignore", SecurityWarning)  # about root; it applies to the whole site
    setup_logging.connect(lambda **_: None, weak=False)  # Django's settings have done it
    if not app.conf.result_backend:
        Path(app.conf.broker_transport_options["data_folder_in"]).mkdir(parents=True, exist_ok=True)
    os.nice(5)  # visitors come first
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"] * (role == "worker")
    app.start(["--quiet", role, *alone])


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
        celery(role)
