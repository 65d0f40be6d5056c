"""Throwaway sites to measure."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tests.harness.processes import RunningSite
from tests.harness.services import Postgres, Redis
from tests.harness.waiting import wait_for

SIMULATE = """
from django.db import connection
from jester.jokes.models import announce_catalogue_change
from jester.training.own_gauge import review_gauge_set
from jester.transfer.starter import simulate_raters
topics = [Topic.objects.create(name=f"Topic {{n}}") for n in range(8)]
words = lambda n: " ".join(f"word{{(n + 1) * (place + 7) ** 3 % 9973}}" for place in range(25))
Joke.objects.bulk_create(Joke(text=words(n), topic=topics[n % 8]) for n in range({jokes}))
announce_catalogue_change()
review_gauge_set()
if connection.vendor == "postgresql":  # checking keys would take most of the set-up's time
    connection.cursor().execute("SET session_replication_role = replica")
simulate_raters({raters}, 45 / ({jokes} - 5), lambda *_: None)
"""


@contextmanager
def new_site(postgres: bool) -> Iterator[RunningSite]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="jester-benchmark-")))
        settings = {"JESTER_RATE_LIMITS": "off"}
        if postgres:
            settings["DATABASE_URL"] = stack.enter_context(Postgres()).url
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        site = stack.enter_context(RunningSite(folder, **settings))
        site.python("Policy.change(retrain_minutes=0)")
        yield site


def simulate(site: RunningSite, raters: int, jokes: int = 100) -> None:
    """Simulated raters with 50 ratings each."""
    site.python(SIMULATE.format(raters=raters, jokes=jokes))


def timed(site: RunningSite, *arguments: Any) -> tuple[float, float]:
    """A command's seconds from start to exit, and its peak memory in MB."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = site.spawn(*arguments, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        assert status == 0, errors.read().decode()
    return time.perf_counter() - started, usage.ru_maxrss / 1024


@contextmanager
def web_server(site: RunningSite) -> Iterator[None]:
    """The site's own web server with two workers, serving the baseline views as well."""
    command = [
        sys.executable,
        "-m",
        "jester.operations.children",
        "web",
        "127.0.0.1",
        str(site.port),
        "2",
    ]
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "benchmarks.baselines.settings"}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, start_new_session=True
    ) as server:
        try:
            wait_for(lambda: site.health()["checks"])
            yield
        finally:
            server.terminate()
            server.wait()
