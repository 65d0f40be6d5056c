"""Imports, as the command line and the admin both run them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from jester.core.database import writing
from jester.core.jobs import Progress
from jester.core.models import Site
from jester.core.spool import Spool, spool
from jester.jokes.models import Joke, Source
from jester.jokes.text import key_of, opening
from jester.ratings.batches import remove_unready_sources, store_raters
from jester.transfer.joke_finders import SiteJokes
from jester.transfer.joke_import import JokeImport, undo_jokes
from jester.transfer.models import Import
from jester.transfer.reading.description import Description
from jester.transfer.reading.files import File
from jester.transfer.reading.jokes import read_jokes
from jester.transfer.reading.options import Options
from jester.transfer.staging import StagedRatings

SAMPLE_SIZE, PREVIEW_COLUMNS = 8, 30


@contextmanager
def importing_now(name: str, holds: str, watcher: Progress) -> Iterator[Import]:
    job = Import(name=name[:200], holds=holds)
    job.start(watcher)
    with job.working():
        yield job


def _keep_preview(job: Import, found: Description) -> None:
    """For the admin's page, even if the import goes no further."""
    shown = range(min(len(found.roles), PREVIEW_COLUMNS))
    job.preview = {
        "header": None if found.table.named else 0 if found.header is None else found.header + 1,
        "headings": found.headings[:PREVIEW_COLUMNS],
        "roles": found.roles,
        "rows": [
            [opening(row[n], 120) if n < len(row) else "" for n in shown]
            for row in found.rows[:SAMPLE_SIZE]
        ],
    }
    with writing():
        job.save(update_fields=["preview"])


def import_jokes(job: Import, file: File, options: Options) -> None:
    jokes, notes = read_jokes(file, options, partial(_keep_preview, job))
    sample = [[joke.id, joke.topic, joke.text] for joke in jokes[:SAMPLE_SIZE]]
    with writing():
        plan = JokeImport(file.name, jokes)
        message = "\n  ".join([*plan.summary(), *notes])
        if job.action == Import.Action.STORE:
            plan.store()
        job.finish(message=message, sample=sample)


def import_ratings(job: Import, files: Sequence[File], options: Options) -> None:
    """Check every file, then store them all hidden, then reveal them in one step."""
    with spool() as scratch:
        staged, notes = _stage(job, files, options, scratch)
        sources = []
        if job.action == Import.Action.STORE:
            remove_unready_sources()
            sources = [_store(ratings, digest, job.report) for digest, ratings in staged.items()]
        sample = _sample(next(iter(staged.values()))) if staged else []
    with writing():
        job.finish(message="\n".join(notes), sample=sample)
        for source in sources:
            source.ready = True
            source.save()
            Site.note_data_change()


def _stage(
    job: Import, files: Sequence[File], options: Options, scratch: Spool
) -> tuple[dict[str, StagedRatings], list[str]]:
    """The files that are new, by digest; and what to tell the user of each file."""
    earlier = Source.objects.filter(kind=Source.Kind.RATINGS, ready=True)
    seen = {mark for marks in earlier.values_list("file_digest", "fingerprint") for mark in marks}
    finder, staged, notes = SiteJokes(options.jokes), {}, []
    for file in files:
        digest = f"{file.digest()[:56]}{key_of(options.part)[:8]}"
        reading = file, options, finder, scratch, job.report, partial(_keep_preview, job)
        ratings = None if digest in seen else StagedRatings(*reading)
        if ratings is None or ratings.fingerprint in seen:
            notes.append(f"{file.name}: imported already, so it adds nothing.")
            continue
        staged[digest] = ratings
        seen |= {digest, ratings.fingerprint}
        notes.append(f"{file.name}: {ratings.n_ratings:,} ratings by {ratings.n_raters:,} raters.")
        notes += [f"  {note}" for note in ratings.notes]
    return staged, notes


def _store(ratings: StagedRatings, digest: str, report: Progress) -> Source:
    source = Source.objects.create(
        name=ratings.name[:200],
        kind=Source.Kind.RATINGS,
        fingerprint=ratings.fingerprint,
        file_digest=digest,
    )
    for chunk, flagged in ratings.chunks():
        report(f"Storing {ratings.name}", source.n_ratings / ratings.n_ratings)
        store_raters(source, chunk, flagged)
    return source


def _sample(ratings: StagedRatings) -> list[list[str]]:
    chunk = next(chunk for chunk, _ in ratings.chunks() if len(chunk))
    joke_ids = ratings.joke_ids[chunk.items[:SAMPLE_SIZE]].tolist()
    texts = dict(Joke.objects.filter(pk__in=joke_ids).values_list("pk", "text"))
    return [
        [f"Rater {rater + 1}", f"{value:+.2f}", opening(texts.get(joke_id, ""))]
        for rater, value, joke_id in zip(chunk.raters(), chunk.values, joke_ids, strict=False)
    ]


def undo(job: Import) -> None:
    """Undo the job's source, and clear away anything that a killed import left."""
    source, message = job.undoes, "Removed its raters and their ratings."
    job.report("Removing", 0)
    if source and source.kind == Source.Kind.JOKES:
        message = undo_jokes(source)
    elif source:
        with writing():
            Source.objects.filter(pk=source.pk).update(ready=False)
            Site.note_data_change()
    remove_unready_sources()
    job.finish(message=message)
