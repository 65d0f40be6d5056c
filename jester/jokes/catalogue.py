"""The jokes and gauge sets as a process holds them in memory."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jester.core.models import Branding
from jester.jokes.audience import ANYONE, UNSTATED, Audience, main_language
from jester.jokes.models import GaugeEntry, Joke, Source, Status
from jester.jokes.text import opening
from recommender.arrays import Array
from recommender.features import ItemFeatures

MOST_AUDIENCES = 64  # whose lists are kept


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

    def suits(self, audience: Audience = ANYONE) -> bool:
        return self.status == Status.LIVE and audience.takes(self.adult, self.language)

    @property
    def opening(self) -> str:
        return opening(self.text)

    def for_a_page(self) -> dict[str, int | str]:
        return {"id": self.id, "text": self.text, "language": self.language}

    def public(self) -> dict[str, int | str | None]:
        return {"id": self.id, "text": self.text, "source_id": self.source_id or None}


@dataclass(frozen=True)
class Catalogue:
    jokes: dict[int, CachedJoke]  # live and retired, by ascending id
    gauge_sets: dict[int | None, list[int]]  # the live jokes of each, in order
    active_gauge_set_id: int | None
    has_crude_jokes: bool
    allows_adult: bool
    _ids_by_audience: dict[Audience, list[int]] = field(default_factory=dict)

    @classmethod
    def load(cls) -> "Catalogue":
        fields = ["topic__name" if name == "topic" else name for name in CachedJoke._fields]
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
        crude = Source.objects.filter(crude=True).exists()
        allows_adult = Branding.objects.filter(allows_adult=True).exists()
        return cls(jokes, gauge_sets, active_id, crude, allows_adult)

    @cached_property
    def ids(self) -> Array:
        return np.array(list(self.jokes), dtype=int)

    @property
    def live_ids(self) -> list[int]:
        """Those that anyone can be shown."""
        return self.ids_for(ANYONE)

    def ids_for(self, audience: Audience) -> list[int]:
        if (ids := self._ids_by_audience.get(audience)) is None:
            ids = [joke.id for joke in self.jokes.values() if joke.suits(audience)]
            if len(self._ids_by_audience) < MOST_AUDIENCES:
                self._ids_by_audience[audience] = ids
        return ids

    @cached_property
    def languages(self) -> list[str]:
        """Those to choose among: none, unless the jokes state two or more."""
        codes = {joke.language for joke in self.jokes.values() if joke.status == Status.LIVE}
        languages = set(map(main_language, codes))
        return sorted(languages) if len(languages - {UNSTATED}) > 1 else []

    def audience(self, asked: Audience) -> Audience:
        """What a visitor has asked for, as far as this site offers it."""
        if asked == ANYONE:
            return asked
        languages = tuple(code for code in self.languages if code in asked.languages)
        return Audience(asked.adult and self.allows_adult, languages)

    def features(self, joke_ids: Array | None = None) -> ItemFeatures:
        """Of these jokes or of all, as the recommender takes them. A deleted joke has none."""
        jokes = [
            self.jokes.get(each) for each in (self.ids if joke_ids is None else joke_ids).tolist()
        ]
        return ItemFeatures(
            topics=[(joke.topic_id if joke else None) or -1 for joke in jokes],
            lengths=[len(joke.text) if joke else 0 for joke in jokes],
        )

    def gauge(self, gauge_set_id: int | None, audience: Audience = ANYONE) -> list[int]:
        ids = self.gauge_sets.get(gauge_set_id, [])
        return (
            [each for each in ids if self.jokes[each].suits(audience)]
            if audience.languages
            else ids
        )

    def columns(self, joke_ids: list[int]) -> list[int]:
        return [int(column) for column in self.ids.searchsorted(joke_ids)]
