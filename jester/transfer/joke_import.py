"""Storing a file's jokes."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import orjson

from jester.core.database import writing
from jester.jokes import gauge_sets
from jester.jokes.models import (
    GaugeSet,
    Joke,
    Source,
    Status,
    Topic,
    announce_catalogue_change,
    check_room_for,
)
from jester.transfer.reading.problems import Problems


@dataclass(frozen=True)
class FileJoke:
    row: int
    text: str
    id: str = ""
    details: dict[str, Any] = field(default_factory=dict)  # adult, language and credit
    topic: str = ""
    status: str = ""
    gauge: str = ""  # its place in the gauge set
    is_ours: bool = False  # from our own export


class JokeImport:
    """Which of a file's jokes are new. Those already here are only linked to the file's ids."""

    def __init__(self, name: str, jokes: Sequence[FileJoke]) -> None:
        self.name, self.by_id = name, {joke.id: joke for joke in jokes}
        content = sorted((joke.id, joke.text) for joke in jokes)
        self.fingerprint = hashlib.sha256(orjson.dumps(content)).hexdigest()
        here = defaultdict(list)
        for joke in Joke.objects.published().order_by("-pk"):
            here[joke.text].append(joke)
        self.present = {joke.id: here[joke.text].pop() for joke in jokes if here[joke.text]}
        # A twin is kept, since ratings may refer to either, but only the first is served.
        firsts = {joke.text: joke for joke in reversed(jokes)}
        self.twins = [joke for joke in jokes if firsts[joke.text] is not joke and not joke.is_ours]
        self.by_id |= {joke.id: replace(joke, status=Status.RETIRED) for joke in self.twins}
        self.new = {n: joke for n, joke in self.by_id.items() if n not in self.present}
        check_room_for(len(self.new))

    def summary(self) -> list[str]:
        retired = [
            joke.retired_by_undo for joke in self.present.values() if joke.status == Status.RETIRED
        ]
        counts = {
            "Marked adult": sum(joke.details.get("adult", False) for joke in self.by_id.values()),
            "Retired by an undo, and now restored": retired.count(True),
            "Retired earlier, and left so": retired.count(False),
        }
        lines = [
            f"{self.name}: {len(self.new):,} new jokes, and {len(self.present):,} already here."
        ]
        lines += [f"{what}: {count:,}." for what, count in counts.items() if count]
        repeats = Problems()
        repeats.add(
            "Duplicates of an earlier row's text, kept as retired",
            [joke.row for joke in self.twins],
        )
        return lines + repeats.lines()

    @writing()
    def store(self) -> Source:
        fresh = {"name": self.name[:200], "kind": Source.Kind.JOKES, "ready": True}
        source = Source.objects.filter(fingerprint=self.fingerprint).first()
        source = source or Source.objects.create(fingerprint=self.fingerprint, **fresh)
        created = create_jokes(self.new, source)
        source.n_jokes += len(created) + sum(joke.retired_by_undo for joke in self.present.values())
        for file_id, joke in self.present.items():
            _bring_up_to_date(joke, self.by_id[file_id], source)
        jokes = self.present | {joke.source_id: joke for joke in created}
        source.joke_ids = {file_id: joke.pk for file_id, joke in jokes.items()}
        source.save()
        self._keep_gauge_set(source)
        announce_catalogue_change()
        return source

    def _keep_gauge_set(self, source: Source) -> None:
        places = sorted(
            (int(joke.gauge), joke.id) for joke in self.by_id.values() if joke.gauge.isdecimal()
        )
        ids = [source.joke_ids[file_id] for _, file_id in places]
        active = gauge_sets.active_gauge_set()
        if ids and not any(each.joke_ids() == ids for each in GaugeSet.objects.all()):
            draft = gauge_sets.create_draft(f"From {self.name}", ids)
            may_replace = active is None or active.picked_by_site
            if may_replace and len(draft.live_joke_ids()) >= gauge_sets.MIN_SIZE:
                gauge_sets.activate(draft)


def _status(joke: FileJoke) -> str:
    return joke.status if joke.status in Status.values else Status.LIVE


def _bring_up_to_date(joke: Joke, in_file: FileJoke, source: Source) -> None:
    """A file can add details that a joke lacks, and take back its own undoing."""
    changes = {
        name: value for name, value in in_file.details.items() if value and not getattr(joke, name)
    }
    if joke.retired_by_undo:
        changes |= {"status": _status(in_file), "imported_from": source, "retired_by_undo": False}
    if changes:
        Joke.objects.filter(pk=joke.pk).update(**changes)


def create_jokes(jokes: dict[str, FileJoke], source: Source | None) -> list[Joke]:
    topics = {topic.name.casefold(): topic for topic in Topic.objects.all()}
    for joke in jokes.values():
        if joke.topic and joke.topic.casefold() not in topics:
            topics[joke.topic.casefold()] = Topic.objects.create(name=joke.topic)
    created = Joke.objects.bulk_create(
        Joke(
            text=joke.text,
            topic=topics.get(joke.topic.casefold()),
            status=_status(joke),
            imported_from=source,
            source_id=file_id if source else "",
            **joke.details,
        )
        for file_id, joke in jokes.items()
    )
    announce_catalogue_change()
    return created


def undo_jokes(source: Source) -> str:
    """Delete the jokes that it brought. Any with ratings, or in a gauge set, are only retired."""
    jokes = Joke.objects.filter(imported_from=source)
    jokes.live().set_status(Status.RETIRED, by_undo=True)
    rated = jokes.answered_ids()
    with writing():
        jokes.filter(gauge_entries=None).exclude(pk__in=rated).delete()
        retired = jokes.count()
        source.delete()
        announce_catalogue_change()
    return f"Removed its jokes, but for {retired:,} in use, which are retired."
