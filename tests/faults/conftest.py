import json

import pytest

from tests.harness.processes import RunningSite
from tests.harness.waiting import wait_for

SIMULATE = """
from jester.transfer.starter import load_starter_jokes, simulate_raters
load_starter_jokes()
Policy.change(retrain_minutes=0)
simulate_raters({}, 0.3, lambda *_: None)
"""


@pytest.fixture
def production(tmp_path, postgres, redis):
    """On its own PostgreSQL and Redis, with enough raters to share among workers."""
    with RunningSite(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site:
        site.python(SIMULATE.format(12_000))
        yield site


def request_training(site):
    return int(site.python("print(Training.objects.create().pk)"))


def trainings(site):
    query = 'Training.objects.order_by("pk").values("state", "attempts", "message", "n_ratings")'
    return json.loads(site.python(f"import json; print(json.dumps(list({query})))"))


def wait_for_model(site, at_least):
    wait_for(lambda: (site.status()["model"] or {}).get("training", 0) >= at_least, 150)


def kill_worker_in_mid_training(site):
    """Ask for a training, and kill the worker the moment that it has begun."""
    workers = [worker.pid for worker in site.processes("worker")]
    site.python(f"""
import os, signal
training = Training.objects.create()
while not Training.objects.get(pk=training.pk).cutoff: pass
for pid in {workers}: os.kill(pid, signal.SIGKILL)
""")
