"""PostgreSQL, Redis and several workers, under rating load."""

import pytest

from tests.faults.conftest import request_training, trainings, wait_for_model
from tests.harness.api import Load
from tests.harness.waiting import wait_for

pytestmark = pytest.mark.slow

REFIT_IN_ONE_PROCESS = """
import numpy as np
from jester.training import fitting
from jester.training.bundle import Bundle
from jester.training.runs import train_now

by_chord = Training.objects.get(pk=1)
fitting.microseconds = lambda: by_chord.cutoff
models = [Bundle.load(pk).model for pk in (1, train_now().pk)]
items, values = np.arange(0, 60, 2), np.linspace(-9, 9, 30)
print(abs(models[0].estimate(items, values) - models[1].estimate(items, values)).max())
"""
DELIVER_EVERYTHING_TWICE = """
from jester.training import fan_out
training = Training()
training.start()
fan_out.train_everywhere(training)
fan_out._send_round(training.pk, fan_out.COPYING, 2)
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
