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

from jester.core.database import read_snapshot
from jester.core.integer_rows import NULL, read_integers
from jester.core.jobs import Progress
from jester.core.models import Submission
from jester.ratings.models import Answer, Rating
from jester.ratings.scan import rater_ranges
from jester.training.models import ScratchBlock

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
BATCH_ROWS = 20_000
SCRATCH = [ScratchBlock, Submission]
# These go last, so that a restore can check their keys as it goes. Loading the answers replays
# them onto the ratings, which leaves those as they were.
INTEGER_TABLES: list[type[models.Model]] = [Rating, Answer]


def write_backup(file: IO[bytes], report: Progress) -> None:
    tables = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    tables = [model for model in tables if model not in [*SCRATCH, *INTEGER_TABLES]]
    tables += INTEGER_TABLES
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, read_snapshot():
        contents = []
        for model in tables:
            label, names = model._meta.label, list[str]()
            batches = (
                _integer_batches(model, report) if model in INTEGER_TABLES else _row_batches(model)
            )
            for batch in batches:
                names.append(f"{label}/{len(names)}.{'npy' if model in INTEGER_TABLES else 'json'}")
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


def _integer_batches(model: type[models.Model], report: Progress) -> Iterator[bytes]:
    """An array with a row for each field, sorted by the first two, which are the key."""
    ranges, columns = rater_ranges(), [f"COALESCE({name}, {NULL})" for name in _fields(model)]
    for done, span in enumerate(ranges):
        report(f"Backing up {model._meta.verbose_name_plural}", done / len(ranges))
        source = f"{model._meta.db_table} WHERE rater_id BETWEEN %s AND %s"
        table, batch = np.array(read_integers(columns, source, span)), io.BytesIO()
        np.save(batch, table[:, (table[0] << 31 | table[1]).argsort(kind="stable")])
        yield batch.getvalue()
