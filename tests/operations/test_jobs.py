"""Jobs that die, and clocks that go back."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from jester.celery import EveryFewSeconds
from jester.core.errors import UserError
from jester.core.jobs import Failure, State
from jester.core.models import Chore, Site
from jester.operations import tasks
from jester.operations.queues import QUEUES
from jester.ratings.models import Rating
from jester.training import copying, experiments, fan_out, runs, schedule
from jester.training.models import Experiment, Policy, ScratchBlock, StoredModel, Training
from jester.training.runs import train_now
from jester.training.snapshot import current
from jester.transfer.models import Import
from tests.factories import rater_with, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)
HOUR = timedelta(hours=1)


def shift(model, by, *fields):
    model.objects.update(**{name: F(name) + by for name in fields})


def begin_and_die():
    training = Training.claim_next()
    fan_out.SharedScratch(training)["plan"] = copying.make_plan(training)
    shift(Training, -HOUR, "heartbeat_at")
    run_jobs("trainings")
    return training


def test_a_training_that_keeps_dying_backs_off_gives_up_and_leaves_nothing(trained):
    Policy.change(retrain_minutes=0)
    schedule.request_training()
    for attempt in (1, 2, 3):
        assert begin_and_die().attempts == attempt
        assert Training.claim_next() is None
        assert not ScratchBlock.objects.exists()
        shift(Training, -HOUR, "finished_at")
    run_jobs()
    last = Training.objects.latest("pk")
    assert (last.pk, last.state, last.failure) == (trained.pk + 1, State.FAILED, Failure.DIED)


def test_an_adopted_algorithm_is_switched_in_even_by_a_second_attempt(trained):
    experiments.adopt_challenger(Experiment.objects.create(algorithm="Popularity"))
    first_attempt = begin_and_die()
    shift(Training, -HOUR, "finished_at")
    run_jobs()
    assert (current().bundle.model.name, Policy.load().adopting) == ("Popularity", False)
    with pytest.raises(UserError):  # it was only slow, but it has lost its turn
        runs.train_by_worker(first_attempt)


def test_a_killed_command_is_not_taken_over_by_a_worker(jokes):
    Import(name="file").start()
    shift(Import, -HOUR, "heartbeat_at")
    run_jobs()
    assert Import.objects.values_list("state", "attempts").get() == (State.FAILED, 1)


def test_a_running_job_keeps_no_other_kind_waiting(jokes):
    Import(name="long").start()
    training = schedule.request_training()
    run_jobs()
    assert current().served.training_id == training.pk
    assert Chore.named("tally").result == {"raters": 0, "ratings": 0}


def test_a_slow_chore_rests_in_proportion(jokes):
    run_jobs()
    rater_with({jokes[0].pk: 1}, seconds_apart=0)
    shift(Chore, -timedelta(minutes=1), "finished_at")
    shift(Chore, -timedelta(minutes=2), "started_at")
    QUEUES["chores"].run()
    assert Chore.named("tally").result["ratings"] == 0
    shift(Chore, -HOUR, "started_at", "finished_at")
    QUEUES["chores"].run()
    assert Chore.named("tally").result["ratings"] == 1


def test_after_the_clock_is_set_back_work_goes_on_and_the_named_model_serves(
    trained, jokes, client
):
    run_jobs()
    rater_with({jokes[0].pk: 1})
    shift(Training, HOUR, "started_at", "finished_at", "switched_at")
    shift(Training, 3600 * 10**6, "cutoff")
    shift(Rating, 3600 * 10**6, "rated_at")
    shift(StoredModel, HOUR, "stored_at")
    shift(Chore, HOUR, "started_at", "finished_at", "result_as_of")
    shift(Site, HOUR, "worker_seen_at")
    assert client.get("/health/").json()["checks"]["worker"] is False
    assert EveryFewSeconds(2).is_due(timezone.now() + HOUR)[0]

    for name in QUEUES:
        tasks.run_queue(name)
    serving = Policy.load().serving
    assert current().served.training_id == serving.pk == trained.pk + 1
    assert serving.n_ratings == Chore.named("tally").result["ratings"] == trained.n_ratings + 1
    assert client.get("/health/").json()["status"] == "ok"
    assert train_now().pk == current().served.training_id
