import io
from datetime import timedelta

from django.utils import timezone

from jester.celery import app
from jester.core.jobs import State, run_next
from jester.jokes.models import Source
from jester.transfer.models import Import
from jester.transfer.options import Options

UPLOADS_KEPT = timedelta(days=1)


@app.task
def tend() -> None:
    jobs = Import.objects.all()
    busy = jobs.filter(state__in=[State.QUEUED, State.RUNNING]).exists()
    if not busy and Source.objects.filter(ready=False).exists():
        jobs.create(name="an unfinished import", action=Import.Action.UNDO)
    run_next(Import, work_on)
    stale = jobs.filter(upload__isnull=False, finished_at__lt=timezone.now() - UPLOADS_KEPT)
    if stale.exists():
        stale.update(upload=None)


def work_on(job: Import) -> None:
    from jester.transfer import files, importing  # Polars stays out of idle workers

    if job.action == Import.Action.UNDO:
        importing.undo(job)
        return
    data, options = bytes(job.upload or b""), Options(**job.options)
    file = files.File(job.name, len(data), io.BytesIO(data))
    if job.holds == Import.Holds.JOKES:
        importing.import_jokes(job, file, options)
    else:
        importing.import_ratings(job, [file], options)
    if job.action == Import.Action.STORE:
        Import.objects.filter(pk=job.pk).update(upload=None)
