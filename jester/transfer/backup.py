"""The backup format: a zip of every table in batches, with a manifest of the schema they are in."""

import base64
import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO

import numpy as np
import orjson
from django.apps import apps
from django.db import connection, models
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from jester.core.database import NULL, read_integers, read_snapshot
from jester.core.jobs import Progress
from jester.ratings.models import Rating
from jester.ratings.scan import rater_ranges
from jester.training.models import Part

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
BATCH_ROWS = 20_000


def write_backup(file: IO[bytes], report: Progress) -> None:
    # Ratings go last, so that a restore can check their keys as it goes.
    tables = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    tables = [model for model in tables if model not in (Part, Rating)] + [Rating]
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, read_snapshot():
        contents = []
        for model in tables:
            label, names = model._meta.label, list[str]()
            batches = _rating_batches(report) if model is Rating else _row_batches(model)
            for batch in batches:
                names.append(f"{label}/{len(names)}.{'npy' if model is Rating else 'json'}")
                archive.writestr(names[-1], batch)
            contents.append({"model": label, "fields": _fields(model), "batches": names})
        manifest = {
            "format": FORMAT_VERSION,
            "made": timezone.now(),
            "migrations": list(MigrationRecorder(connection).applied_migrations()),
            "tables": contents,
        }
        archive.writestr(MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))


def _fields(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _row_batches(model: type[models.Model]) -> Iterator[bytes]:
    has_blobs = any(isinstance(field, models.BinaryField) for field in model._meta.fields)
    size = 1 if has_blobs else BATCH_ROWS
    rows = model._base_manager.order_by("pk").values_list(*_fields(model)).iterator(size)
    while batch := list(islice(rows, size)):
        yield orjson.dumps(batch, default=lambda blob: base64.b64encode(blob).decode())


def _rating_batches(report: Progress) -> Iterator[bytes]:
    """An array with a row for each field."""
    ranges, columns = rater_ranges(), [f"COALESCE({name}, {NULL})" for name in _fields(Rating)]
    for done, span in enumerate(ranges):
        report("Backing up", done / len(ranges))
        batch = io.BytesIO()
        np.save(
            batch, read_integers(columns, "ratings_rating WHERE rater_id BETWEEN %s AND %s", span)
        )
        yield batch.getvalue()
