import os
from datetime import datetime

from celery import Celery, schedules

TICK_EXPIRES = 10  # seconds
JOBS_QUEUE, SHARES_QUEUE = "jester", "jester-shares"


class EveryFewSeconds(schedules.schedule):
    """Celery's own would wait for a clock that was set back to catch up."""

    def is_due(self, last_run_at: datetime) -> schedules.schedstate:
        if last_run_at > self.now():
            return schedules.schedstate(True, self.seconds)
        return super().is_due(last_run_at)


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jester.settings")
app = Celery("jester", include=["jester.operations.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.task_default_queue = JOBS_QUEUE
app.conf.beat_schedule = {
    "tick": {
        "task": "jester.operations.tasks.tick",
        "schedule": EveryFewSeconds(2),
        "options": {"expires": TICK_EXPIRES},
    }
}
