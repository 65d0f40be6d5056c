"""Running a training: in this process, or shared among workers."""

from itertools import count

from django.conf import settings

from jester.core.jobs import Progress, no_progress
from jester.core.spool import spool
from jester.training import copying, fan_out
from jester.training.models import Training
from jester.training.rounds import COPYING, Rounds


def train_now(watcher: Progress = no_progress) -> Training:
    training = Training()
    training.start(watcher)
    with training.working():
        train_here(training, copying.make_plan(training))
    return training


def train_by_worker(training: Training) -> None:
    plan = copying.make_plan(training)
    can_be_shared = settings.REDIS_URL and len(plan.ranges) > 1
    (fan_out.train_everywhere if can_be_shared else train_here)(training, plan)


def train_here(training: Training, plan: copying.Plan) -> None:
    with spool() as ratings:
        rounds = Rounds(training, {"plan": plan}, ratings, shares=1)
        for round_ in count(COPYING):
            rounds.summarise(round_, share=0)
            if not rounds.learn(round_):
                break
