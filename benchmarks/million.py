import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from benchmarks.bulk import baseline, row
from benchmarks.measuring import print_table
from benchmarks.rating import ROUNDS, median
from benchmarks.sites import new_site, simulate, timed, web_server
from benchmarks.visits import burst, by_api
from tests.harness.processes import RunningSite

BEGIN_TRAINING = """
training = Training.objects.create()
while not training.cutoff:
    training.refresh_from_db()
"""
TRAIN_BY_WORKERS = """
import time
training = Training.objects.create()
while training.pending:
    time.sleep(0.1)
    training.refresh_from_db()
print(training.seconds if training.state == "done" else training.message)
"""
# Keeps the workers' other chores out of the measurement: they rest for 20 times what they took.
REST_THE_CHORES = """
from datetime import timedelta
from django.utils import timezone
times = {"started_at": timezone.now() - timedelta(days=1), "finished_at": timezone.now()}
for name in ("tally", "activity"):
    Chore.objects.update_or_create(name=name, defaults={"state": "done", **times})
"""
SIZE = """
from django.db import connection
query = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    "postgresql": "SELECT pg_database_size(current_database())",
}
print(connection.cursor().execute(query[connection.vendor]).fetchone()[0])
"""


def rating_rows(small: RunningSite, big: RunningSite, seconds: float) -> Iterator[list[Any]]:
    with web_server(small), web_server(big):
        for site in (small, big):
            burst(site.port, by_api, 32, 2)
        rounds = [[burst(s.port, by_api, 32, seconds) for s in (small, big)] for _ in range(ROUNDS)]
        few, many = map(median, zip(*rounds, strict=True))
        big.start("--only", "worker", "--only", "beat")
        big.python(BEGIN_TRAINING)
        busy = burst(big.port, by_api, 32, seconds)
        big.stop()
    for name, each in {"1,000": few, "1,000,000": many, "1,000,000, in training": busy}.items():
        ratio = few.per_second / each.per_second
        yield [
            name,
            each.per_second,
            ratio,
            each.milliseconds(50),
            each.milliseconds(99),
            each.errors,
        ]


def training_rows(big: RunningSite, postgres: bool) -> Iterator[list[Any]]:
    bare = baseline(big, "scan()")
    yield row("`train`", timed(big, "train"), bare)
    if postgres:
        big.start("--only", "beat")
        for name in ("A chord, one worker", "A chord, two workers"):
            big.start("--only", "worker")
            took = float(big.python(TRAIN_BY_WORKERS))
            yield row(name, (took, max(map(peak_megabytes, big.processes("worker")))), bare)
        big.stop()


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def main(options: Namespace) -> None:
    with new_site(options.postgres) as small, new_site(options.postgres) as big:
        simulate(small, 1000)
        small.run("train")
        simulate(big, 1_000_000)
        big.python(REST_THE_CHORES)
        print(f"The database takes {int(big.python(SIZE)) / 1e9:.1f} GB.")
        headings = ["", "Seconds", "Peak MB", "Bare scan (s)", "Ratio"]
        print_table(
            "Training on 50 million ratings", headings, training_rows(big, options.postgres)
        )
        headings = [
            "Raters stored",
            "Ratings a second",
            "Time ratio",
            "p50 (ms)",
            "p99 (ms)",
            "Errors",
        ]
        print_table("The rating path", headings, rating_rows(small, big, options.seconds))
