"""PostgreSQL, Redis and several workers, under rating load."""

import shutil

import psutil
import psycopg
import pytest

from tests.conftest import require
from tests.faults.conftest import request_training, trainings, wait_for_model
from tests.harness.api import Load
from tests.harness.processes import RunningSite
from tests.harness.services import pgbouncer, tls_redis
from tests.harness.waiting import wait_for

pytestmark = pytest.mark.slow

REFIT_IN_ONE_PROCESS = """
import numpy as np
from jester.training import copying
from jester.training.bundle import Bundle
from jester.training.runs import train_now

by_chord = Training.objects.get(pk=1)
copying.microseconds = copying.latest_rating_time = lambda: by_chord.cutoff
models = [Bundle.load(pk).model for pk in (1, train_now().pk)]
items, values = np.arange(0, 60, 2), np.linspace(-9, 9, 30)
print(abs(models[0].estimate(items, values) - models[1].estimate(items, values)).max())
"""
DELIVER_EVERYTHING_TWICE = """
from jester.training import copying, fan_out
training = Training()
training.start()
fan_out.train_everywhere(training, copying.make_plan(training))
fan_out.send_round(training.pk, 1, 2, fan_out.COPYING)
"""
RUN_A_TRAINING_AS_A_WORKER_WOULD = """
from contextlib import suppress
from jester.operations.queues import QUEUES
Training.objects.create()
with suppress(Exception):
    QUEUES["trainings"].run()
"""
CHANGE_THINGS_IN_MID_TRAINING = """
from jester.ratings.personal_data import erase
training = Training.objects.create()
while not Training.objects.get(pk=training.pk).n_ratings: pass
erase(7)
Joke.objects.filter(pk__in=[2, 100]).set_status("retired")
"""


def test_a_chord_gives_the_same_model_as_one_process_while_ratings_arrive(production):
    production.start().start("--only", "worker", "--only", "beat")
    with Load(production.port, visitors=8, pause=1.1) as load:  # slow enough to count as people
        load.wait_for_more(16)
        request_training(production)
        wait_for_model(production, 1)
        load.wait_for_more(8)
    assert float(production.python(REFIT_IN_ONE_PROCESS)) < 1e-3
    first, second = trainings(production)  # two beats asked for no more than this
    assert first["n_ratings"] == second["n_ratings"] < production.status()["ratings"]
    assert not (production.folder / "data").exists()


def test_tasks_delivered_twice_and_changes_in_mid_training(production):
    production.start().start("--only", "worker", "--only", "beat")
    with Load(production.port) as load:
        production.python(DELIVER_EVERYTHING_TWICE)
        wait_for_model(production, 1)
        production.python(CHANGE_THINGS_IN_MID_TRAINING)
        wait_for_model(production, 2)
    assert [training["state"] for training in trainings(production)] == ["done", "done"]
    assert load.failures == load.lost() == []


@pytest.mark.parametrize(
    ("fault", "mend"), [("stop", "start"), ("pause", "resume"), ("flush", "flush")]
)
def test_rating_goes_on_whatever_happens_to_redis(production, redis, fault, mend):
    with Load(production.start().port) as load:
        training = request_training(production)
        wait_for(lambda: trainings(production)[0]["state"] != "queued")
        getattr(redis, fault)()
        load.wait_for_more(300)
        if fault != "flush":
            assert production.health()["status"] == "degraded"
        getattr(redis, mend)()
        wait_for_model(production, training)
        wait_for_model(production, request_training(production))
    assert load.failures == load.lost() == []
    assert max(load.seconds) < 5


def test_a_training_that_cannot_send_its_tasks_is_queued_again(production, redis):
    redis.stop()
    production.python(RUN_A_TRAINING_AS_A_WORKER_WOULD)
    [training] = trainings(production)
    assert (training["state"], training["attempts"]) == ("queued", 1)


def test_postgresql_crashing_and_coming_back(production, postgres):
    with Load(production.start().port) as load:
        load.wait_for_more()
        postgres.crash()
        wait_for(lambda: len(load.failures) > 10)
        assert production.health()["status"] == "down"
        postgres.start()
        load.wait_for_more(100)
        wait_for_model(production, request_training(production))
    assert [error for error in load.failures if error.errno != 503] == []
    assert load.lost() == []


def test_a_chord_goes_on_while_the_same_worker_is_held_up_in_an_import(production, postgres):
    production.start()
    with psycopg.connect(postgres.url) as blocker:
        blocker.execute("LOCK TABLE jokes_topic IN SHARE MODE")
        production.python(
            'Import.objects.create(name="j.csv", holds="jokes", upload=b"text,topic\\nA,B")'
        )
        wait_for_model(production, request_training(production))
        assert (
            production.python("print(Import.objects.get().state, ScratchBlock.objects.count())")
            == "running 0"
        )
    assert trainings(production)[0]["attempts"] == 1


def test_dropped_connections_cost_no_request_and_a_frozen_database_is_soon_reported(
    production, postgres
):
    with Load(production.start("--only", "web").port, visitors=12) as load:
        load.wait_for_more(100)
    with psycopg.connect(postgres.url) as admin:
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE pid != pg_backend_pid() AND datname = 'postgres'"
        )
    assert all(production.health()["checks"]["database"] for _ in range(20))

    server = psutil.Process(int((postgres.folder / "postmaster.pid").read_text().split()[0]))
    frozen = [server, *server.children()]
    try:
        for process in frozen:
            process.suspend()
        assert production.health()["status"] == "down"
    finally:
        for process in frozen:
            process.resume()
    assert production.health()["checks"]["database"]


def test_behind_pgbouncer_in_transaction_mode_with_redis_over_tls(tmp_path, postgres):
    require(shutil.which("pgbouncer"), "PgBouncer")
    with (
        pgbouncer(postgres) as database_url,
        tls_redis(tmp_path) as redis_url,
        RunningSite(
            tmp_path,
            DATABASE_URL=database_url,
            REDIS_URL=redis_url,
            SSL_CERT_FILE=str(tmp_path / "ca.pem"),
        ) as site,
    ):
        with Load(site.start().port, visitors=12) as load:
            load.wait_for_more(400)
            wait_for_model(site, request_training(site))
            site.run("backup", "backup")
        assert load.failures == load.lost() == []
        assert site.health()["checks"]["redis"]
