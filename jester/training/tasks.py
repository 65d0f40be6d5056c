from datetime import timedelta
from functools import partial

from django.conf import settings

from jester.celery import app
from jester.core.jobs import run_next
from jester.ratings import figures
from jester.training import experiments, fan_out, freshening, runs, studies
from jester.training.models import Experiment, GaugeStudy, Training


@app.task
def tend() -> None:
    """Do whatever the database says is due. Any number of these may run at once."""
    run_next(GaugeStudy, studies.run)
    if runs.training_is_due():
        runs.request_training()
    run_next(Training, fan_out.train_everywhere if settings.REDIS_URL else runs.train_here)
    figures.refresh("freshening", freshening.freshen, rest=timedelta(seconds=20))
    for experiment in Experiment.objects.order_by("-pk")[:1]:
        name = experiments.figure_name(experiment)
        figures.refresh_if_stale(name, partial(experiments.measure, experiment))
