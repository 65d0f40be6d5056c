"""Replacing the database with a backup, in one transaction."""

import io
import zipfile
from typing import Any

import numpy as np
import orjson
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import IntegrityError, connection, connections, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from jester.core.database import check_keys_at_once, check_keys_later, is_sqlite, writing
from jester.core.errors import UserError
from jester.core.integer_rows import insert_integers
from jester.core.jobs import Progress
from jester.core.models import Site
from jester.jokes.models import Joke
from jester.ratings.models import Rater
from jester.transfer.backup import FORMAT_VERSION, MANIFEST
from jester.transfer.reading.files import File, open_zip

MAX_UNPACKED = 2**42


def restore(file: File, overwrite: bool, report: Progress) -> None:
    if not overwrite and any(model.objects.exists() for model in (Joke, Rater, User)):
        raise UserError("This site already has data. To replace all of it, add --overwrite.")
    with open_zip(file, MAX_UNPACKED, max_packing=2000) as archive:
        try:
            manifest = _manifest(archive)
            # SQLite can change its schema inside a transaction only with key checks off.
            with connection.constraint_checks_disabled(), writing():
                _replace_everything(archive, manifest, report)
        except (LookupError, ValueError, TypeError, IntegrityError) as error:
            raise UserError(f"{file.name} is damaged, or is not a backup: {error}") from None


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = orjson.loads(archive.read(MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] > FORMAT_VERSION or any(
        tuple(m) not in known for m in manifest["migrations"]
    ):
        raise UserError("This backup was made by a newer release. Upgrade first.")
    return manifest


def _replace_everything(
    archive: zipfile.ZipFile, manifest: dict[str, Any], report: Progress
) -> None:
    """Build the schema that the backup was made in, fill it, then migrate it to today's."""
    report("Preparing", 0)
    _drop_tables()
    executor, graph_nodes = MigrationExecutor(connection), set(map(tuple, manifest["migrations"]))
    graph = executor.loader.graph
    order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    plan = [(graph.nodes[key], False) for key in order if key in graph_nodes]
    then = executor.migrate(list(graph_nodes), plan).apps

    check_keys_later()  # a table may come before one that it refers to
    batches = [(table, name) for table in manifest["tables"] for name in table["batches"]]
    for done, (table, name) in enumerate(batches):
        report("Restoring", done / len(batches))
        load = _load_integers if name.endswith(".npy") else _load_rows
        load(then.get_model(table["model"]), table["fields"], archive.read(name))
    _check_keys()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), then.get_models()):
            cursor.execute(statement)
    check_keys_at_once()
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    Site.announce_change(catalogue=True)


def _check_keys() -> None:
    if not is_sqlite():
        connection.check_constraints()
        return
    # Django's check cannot describe a WITHOUT ROWID table's row.
    with connection.cursor() as cursor:
        if fault := cursor.execute("PRAGMA foreign_key_check").fetchone():
            raise IntegrityError(f"{fault[0]} refers to a row that {fault[2]} lacks")


def _drop_tables() -> None:
    ours: list[type[models.Model]] = [
        *apps.get_models(include_auto_created=True),
        MigrationRecorder.Migration,
    ]
    with connection.schema_editor() as editor:
        for table in {model._meta.db_table for model in ours}:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load_rows(model: type[models.Model], names: list[str], batch: bytes) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, quote = [by_name[name] for name in names], connection.ops.quote_name
    database = connections[connection.alias]  # the proxy would look it up for every value
    rows = [
        [
            None if value is None else field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in orjson.loads(batch)
    ]
    columns = ", ".join(quote(field.column or "") for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", rows
        )


def _load_integers(model: type[models.Model], names: list[str], batch: bytes) -> None:
    check_keys_at_once()
    column_of = {field.attname: field.column or "" for field in model._meta.concrete_fields}
    columns = zip(names, np.load(io.BytesIO(batch)), strict=True)
    insert_integers(model._meta.db_table, {column_of[name]: column for name, column in columns})
