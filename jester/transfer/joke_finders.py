"""Which jokes a ratings file means by its ids."""

import re
from collections import defaultdict

import numpy as np

from jester.core.errors import UserError
from jester.jokes.models import Joke, Source
from jester.jokes.text import key_of
from jester.transfer.cells import KEY_MARK
from jester.transfer.layouts import NUMBERED_JOKE, IsJoke
from jester.transfer.staging import UNKNOWN
from jester.transfer.tables import name_of
from recommender.arrays import Array

SITE = "site"


def plain_id(label: str) -> str:
    """ "Joke 05" as "5"."""
    numbered = NUMBERED_JOKE.fullmatch(label)
    return numbered[1] if numbered else label


class SiteJokes:
    """By a joke's text or key where the file gives one, and otherwise by a jokes file's ids."""

    def __init__(self, stated: str = "") -> None:
        jokes = list(Joke.objects.published().order_by("pk").values_list("pk", "text", "source_id"))
        self._by_text = {name_of(text): pk for pk, text, _ in jokes if name_of(text)}
        self._by_key: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for pk, text, source_id in jokes:
            self._by_key[key_of(text)][pk] = source_id
        self._stated = stated
        existing = {pk for pk, _, _ in jokes}
        self._numberings = {
            f"{source.name} #{source.pk}": {
                label: pk for label, pk in source.joke_ids.items() if pk in existing
            }
            for source in Source.objects.filter(kind=Source.Kind.JOKES).order_by("pk")
        }
        if stated:
            self._numberings = self._only_stated({str(pk): pk for pk in existing})
        self.is_joke: IsJoke = lambda heading: (
            self._by_content(heading) is not None
            or any(heading in numbering for numbering in self._numberings.values())
        )

    def _only_stated(self, own_ids: dict[str, int]) -> dict[str, dict[str, int]]:
        if self._stated == SITE:
            return {"the site": own_ids}
        matching = {
            name: numbering
            for name, numbering in self._numberings.items()
            if self._stated in (name, *name.rsplit(" #", 1))
        }
        if not matching:
            choices = ", ".join([*self._numberings, SITE])
            raise UserError(f"--jokes {self._stated} is not one of these: {choices}.")
        return matching

    def _by_content(self, label: str) -> int | None:
        file_id, _, key = label.partition(KEY_MARK)
        if key and not self._stated:
            twins = self._by_key.get(key, {})
            fitting = [pk for pk, source_id in twins.items() if source_id == file_id]
            fitting += [pk for pk in twins if str(pk) == file_id]
            return [*fitting, *twins, UNKNOWN][0]
        if NUMBERED_JOKE.fullmatch(file_id):
            return None
        # Survey tools put a grid's question first, and each row's text in brackets.
        bracketed = re.search(r"\[(.*)\]$", file_id, re.DOTALL)
        return self._by_text.get(name_of(file_id)) or self._by_text.get(
            name_of(bracketed[1]) if bracketed else ""
        )

    def find(self, labels: list[str]) -> tuple[Array, str]:
        found = [self._by_content(label) for label in labels]
        if None not in found:
            return np.array(found, dtype=int), "Jokes were recognised by their text."
        if not self._numberings:
            raise UserError(
                "No jokes file has been imported, so these joke ids mean nothing yet. Import the "
                f"jokes first or, if the ids are this site's own, say --jokes {SITE}."
            )
        ids = [label.partition(KEY_MARK)[0] for label in labels]
        readings = {
            name: tuple(
                pk or numbering.get(label) or numbering.get(plain_id(label), UNKNOWN)
                for pk, label in zip(found, ids, strict=True)
            )
            for name, numbering in self._numberings.items()
        }
        fewest = min(reading.count(UNKNOWN) for reading in readings.values())
        best = {
            reading: name for name, reading in readings.items() if reading.count(UNKNOWN) == fewest
        }
        if len(best) > 1:
            raise UserError(
                f"These joke ids fit more than one jokes file: {', '.join(best.values())}. "
                "Say which with --jokes NAME, or with its number."
            )
        [(reading, name)] = best.items()
        return np.array(reading, dtype=int), f"Joke ids are those of {name}."


class OwnIds:
    """For a file that is studied by itself: its items in the order of their ids."""

    is_joke: IsJoke = None

    def __init__(self) -> None:
        self.ids: list[str] = []

    def find(self, labels: list[str]) -> tuple[Array, str]:
        ids = [plain_id(label.partition(KEY_MARK)[0]) for label in labels]
        self.ids += sorted(set(ids) - set(self.ids), key=lambda each: (len(each), each))
        places = {each: place for place, each in enumerate(self.ids)}
        return np.array([places[each] for each in ids], dtype=int), ""
