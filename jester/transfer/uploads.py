"""Imports that staff ask for in the admin, which a worker then does."""

import io
from datetime import timedelta

from django.utils import timezone

from jester.core.jobs import PENDING
from jester.jokes.models import Source
from jester.transfer.models import Import
from jester.transfer.reading.options import Options

UPLOADS_KEPT = timedelta(days=1)


def request_due() -> None:
    if not Import.any_pending() and Source.objects.filter(ready=False).exists():
        Import.objects.create(name="an unfinished import", action=Import.Action.UNDO)


def drop_old_uploads() -> None:
    old = Import.objects.filter(upload__isnull=False, finished_at__lt=timezone.now() - UPLOADS_KEPT)
    old.exclude(state__in=PENDING).update(upload=None)


def work_on(job: Import) -> None:
    from jester.transfer import importing  # Polars stays out of idle workers
    from jester.transfer.reading import files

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
