"""Storing a file's jokes."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from jester.core.database import writing
from jester.jokes.models import (
    Joke,
    Source,
    Status,
    Topic,
    announce_catalogue_change,
    check_room_for,
)


@dataclass(frozen=True)
class FileJoke:
    row: int
    text: str
    id: str = ""  # where the file gives none, its row stands in
    topic: str = ""
    status: str = ""
    verbatim: bool = False  # from our own export, so already plain text


class JokeImport:
    """Which of a file's jokes are new. Those already here are only linked to the file's ids."""

    def __init__(self, name: str, jokes: Sequence[FileJoke]) -> None:
        self.name = name
        self.by_id = {joke.id or str(joke.row): joke for joke in jokes}
        content = sorted((file_id, joke.text) for file_id, joke in self.by_id.items())
        self.fingerprint = hashlib.sha256(orjson.dumps(content)).hexdigest()
        here = defaultdict(list)
        for pk, text in Joke.objects.published().order_by("-pk").values_list("pk", "text"):
            here[text].append(pk)
        # Twins under different ids stay two jokes, since ratings may refer to either.
        self.present = {
            n: here[joke.text].pop() for n, joke in self.by_id.items() if here[joke.text]
        }
        self.new = {n: joke for n, joke in self.by_id.items() if n not in self.present}
        check_room_for(len(self.new))

    @property
    def summary(self) -> str:
        return f"{self.name}: {len(self.new):,} new jokes, and {len(self.present):,} already here."

    @writing()
    def store(self) -> Source:
        source = Source.objects.filter(
            fingerprint=self.fingerprint
        ).first() or Source.objects.create(
            name=self.name[:200], kind=Source.Kind.JOKES, fingerprint=self.fingerprint, ready=True
        )
        created = create_jokes(self.new, source)
        source.joke_ids = self.present | {joke.source_id: joke.pk for joke in created}
        source.n_jokes += len(created)
        source.save()
        return source


def create_jokes(jokes: dict[str, FileJoke], source: Source | None) -> list[Joke]:
    topics = {topic.name.casefold(): topic for topic in Topic.objects.all()}
    for joke in jokes.values():
        if joke.topic and joke.topic.casefold() not in topics:
            topics[joke.topic.casefold()] = Topic.objects.create(name=joke.topic)
    created = Joke.objects.bulk_create(
        Joke(
            text=joke.text,
            topic=topics.get(joke.topic.casefold()),
            status=joke.status if joke.status in Status.values else Status.LIVE,
            imported_from=source,
            source_id=file_id if source else "",
        )
        for file_id, joke in jokes.items()
    )
    if created:
        announce_catalogue_change()
    return created


def undo_jokes(source: Source) -> str:
    """Delete the jokes that it brought. Any with ratings, or in a gauge set, are only retired."""
    jokes = Joke.objects.filter(imported_from=source)
    jokes.set_status(Status.RETIRED)
    rated = jokes.answered_ids()
    with writing():
        jokes.filter(gauge_entries=None).exclude(pk__in=rated).delete()
        retired = jokes.count()
        source.delete()
        announce_catalogue_change()
    return f"Removed its jokes, but for {retired:,} in use, which are retired."
