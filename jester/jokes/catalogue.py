"""The jokes and gauge sets as a process holds them in memory."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jester.jokes.models import GaugeEntry, Joke, Source, Status
from jester.jokes.text import opening
from recommender.arrays import Array
from recommender.features import ItemFeatures


class CachedJoke(NamedTuple):
    id: int
    text: str
    source_id: str
    topic_id: int | None
    topic: str | None
    status: str
    adult: bool
    language: str
    credit: str

    @property
    def is_shown(self) -> bool:
        return self.status == Status.LIVE and not self.adult

    @property
    def opening(self) -> str:
        return opening(self.text)

    def for_a_page(self) -> dict[str, int | str]:
        return {"id": self.id, "text": self.text}

    def public(self) -> dict[str, int | str | None]:
        return {"id": self.id, "text": self.text, "source_id": self.source_id or None}


@dataclass(frozen=True)
class Catalogue:
    jokes: dict[int, CachedJoke]  # live and retired, by ascending id
    gauge_sets: dict[int | None, list[int]]  # the live jokes of each, in order
    active_gauge_set_id: int | None
    has_crude_jokes: bool

    @classmethod
    def load(cls) -> "Catalogue":
        fields = [
            "pk",
            "text",
            "source_id",
            "topic",
            "topic__name",
            "status",
            "adult",
            "language",
            "credit",
        ]
        rows = Joke.objects.published().order_by("pk").values_list(*fields)
        jokes = {row[0]: CachedJoke(*row) for row in rows}
        gauge_sets: dict[int | None, list[int]] = {}
        active_id = None
        entries = GaugeEntry.objects.filter(joke__in=Joke.objects.shown())
        for set_id, active, joke_id in entries.values_list(
            "gauge_set", "gauge_set__active", "joke"
        ):
            if joke_id in jokes:  # it may have been added between the two queries
                gauge_sets.setdefault(set_id, []).append(joke_id)
            active_id = set_id if active else active_id
        return cls(jokes, gauge_sets, active_id, Source.objects.filter(crude=True).exists())

    @cached_property
    def ids(self) -> Array:
        return np.array(list(self.jokes), dtype=int)

    @cached_property
    def live_ids(self) -> list[int]:
        return [joke.id for joke in self.jokes.values() if joke.is_shown]

    def features(self, joke_ids: Array | None = None) -> ItemFeatures:
        """Of these jokes or of all, as the recommender takes them. A deleted joke has none."""
        jokes = [
            self.jokes.get(each) for each in (self.ids if joke_ids is None else joke_ids).tolist()
        ]
        return ItemFeatures(
            topics=[(joke.topic_id if joke else None) or -1 for joke in jokes],
            lengths=[len(joke.text) if joke else 0 for joke in jokes],
        )

    def gauge(self, gauge_set_id: int | None) -> list[int]:
        return self.gauge_sets.get(gauge_set_id, [])

    def columns(self, joke_ids: list[int]) -> list[int]:
        return [int(column) for column in self.ids.searchsorted(joke_ids)]
