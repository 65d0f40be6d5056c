"""Which jokes a ratings file means by its ids."""

import re
from collections import defaultdict

import numpy as np

from jester.core.errors import UserError
from jester.jokes.models import Joke, Source
from jester.jokes.text import key_of
from jester.transfer.reading.description import name_of
from jester.transfer.reading.options import SITE
from jester.transfer.reading.rating_columns import NUMBERED_JOKE
from jester.transfer.reading.ratings import MARK
from jester.transfer.staging import UNKNOWN
from recommender.arrays import Array


def plain_id(label: str) -> str:
    """The number alone, of a label such as "Joke 05"."""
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

    def is_joke(self, heading: str) -> bool:
        is_an_id = any(heading in numbering for numbering in self._numberings.values())
        return is_an_id or self._by_content(heading) is not None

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
        file_id, key, *_ = [*label.split(MARK), ""]
        if key and not self._stated:
            twins = self._by_key.get(key, {})
            fitting = [pk for pk, source_id in twins.items() if source_id == file_id]
            fitting += [pk for pk in twins if str(pk) == file_id]
            return next(iter(fitting or twins), UNKNOWN)
        if NUMBERED_JOKE.fullmatch(file_id):
            return None
        # Survey tools put a grid's question first, and then each row's text.
        texts = [file_id, *re.findall(r"(?s)\[(.*)\]$", file_id), file_id.partition(" - ")[2]]
        return next(filter(None, (self._by_text.get(name_of(text)) for text in texts)), None)

    def find(self, labels: list[str]) -> tuple[Array, str]:
        found = [self._by_content(label) for label in labels]
        if None not in found:
            return np.array(found, dtype=int), "Jokes were recognised by their text."
        if not self._numberings:
            raise UserError(
                "No jokes file has been imported, so these joke ids mean nothing yet. Import the "
                f"jokes first or, if the ids are this site's own, say so with --jokes "
                f"(such as --jokes {SITE})."
            )
        ids = [label.partition(MARK)[0] for label in labels]
        readings = {
            name: tuple(
                pk or numbering.get(label) or numbering.get(plain_id(label), UNKNOWN)
                for pk, label in zip(found, ids, strict=True)
            )
            for name, numbering in self._numberings.items()
        }
        # Not simply the best fit, which one mistyped id could change.
        known = {name: len(labels) - reading.count(UNKNOWN) for name, reading in readings.items()}
        best = {readings[name]: name for name in readings if 2 * known[name] >= max(known.values())}
        if len(best) > 1:
            raise UserError(
                f"These joke ids fit more than one jokes file: {', '.join(best.values())}. "
                "Say which with --jokes, by its name or number."
            )
        [(reading, name)] = best.items()
        return np.array(reading, dtype=int), f"Joke ids are those of {name}."


class OwnIds:
    """For a file that is studied by itself: its items in the order of their ids."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.about: dict[str, list[str]] = {}  # what our own export says of each: see ABOUT_A_JOKE

    def is_joke(self, heading: str) -> bool:
        return False

    def find(self, labels: list[str]) -> tuple[Array, str]:
        ids = [plain_id(label.partition(MARK)[0]) for label in labels]
        self.ids += sorted(set(ids) - set(self.ids), key=lambda each: (len(each), each))
        self.about |= {each: label.split(MARK)[1:] for each, label in zip(ids, labels, strict=True)}
        places = {each: place for place, each in enumerate(self.ids)}
        return np.array([places[each] for each in ids], dtype=int), ""
