"""Every kind of job has a queue to itself, so that none waits for another kind."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from jester.core.errors import UserError
from jester.core.jobs import Job
from jester.core.models import Chore
from jester.operations import chores
from jester.training import gauge_studies, runs, schedule
from jester.training.models import GaugeStudy, Training
from jester.transfer import uploads
from jester.transfer.models import Import


class Queue(NamedTuple):
    kind: type[Job]
    work: Callable[[Any], None]
    request_due: Callable[[], None] = lambda: None

    def run(self) -> None:
        """Do whatever the database says is due. Any number of these may run at once."""
        self.request_due()
        while job := self.kind.claim_next():
            with suppress(UserError), job.working():  # staff read a refusal on the job's own page
                self.work(job)


QUEUES = {
    "imports": Queue(Import, uploads.work_on, uploads.request_due),
    "studies": Queue(GaugeStudy, gauge_studies.run),
    "trainings": Queue(Training, runs.train_by_worker, schedule.request_due),
    "chores": Queue(Chore, chores.do, chores.request_due),
}
