"""Reading and checking a whole ratings file, on disk, before any of it is used."""

import hashlib
import math
import zlib
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import Protocol

import numpy as np
import polars as pl

from jester.core.errors import TooLargeError, UserError
from jester.core.jobs import Progress
from jester.core.spool import Spool
from jester.ratings.models import SCALE, STEPS
from jester.transfer.reading.description import Description
from jester.transfer.reading.files import File, unpacked
from jester.transfer.reading.options import Options
from jester.transfer.reading.problems import Problems
from jester.transfer.reading.rating_columns import describe_ratings
from jester.transfer.reading.ratings import MARK, read_ratings
from jester.transfer.reading.tables import read_table
from recommender.arrays import Array
from recommender.ratings import Ratings, starts_of

RATINGS_HINT = r"rating|jester.data|^u\.data$|response"
ENTRY = np.dtype([("rater", "u4"), ("joke", "i4"), ("value", "i2"), ("row", "u4")])
BUCKET_RATERS = 2048
MAX_RATERS, MAX_JOKE_LABELS = 5_000_000, 200_000
UNKNOWN = -1


class JokeFinder(Protocol):
    def is_joke(self, heading: str) -> bool: ...

    def find(self, labels: list[str]) -> tuple[Array, str]:
        """The id of each label or UNKNOWN, and a sentence on whose ids they were taken for."""


class Numbering(dict[str, int]):
    """Numbers labels in order of first appearance."""

    def numbers(self, labels: pl.Series) -> Array:
        distinct = labels.unique(maintain_order=True)
        numbers = [self.setdefault(label, len(self)) for label in distinct.to_list()]
        places: Array = labels.cast(pl.Enum(distinct)).to_physical().to_numpy()
        return np.array(numbers, dtype=int)[places]


class StagedRatings:
    """A file's ratings on the site's scale, sorted into buckets of raters."""

    def __init__(
        self,
        file: File,
        options: Options,
        finder: JokeFinder,
        spool: Spool,
        report: Progress,
        show: Callable[[Description], None] = lambda _: None,
    ) -> None:
        self.name, self._spool = file.name, spool
        self.n_raters = self.n_ratings = 0
        self._problems, self._raters, self._jokes = Problems(), Numbering(), Numbering()
        self._flagged: set[int] = set()
        with unpacked(file, options, RATINGS_HINT) as inner:
            table = read_table(inner, options, RATINGS_HINT)
            show(described := describe_ratings(table, options, finder.is_joke))
            described.refuse_if_unclear(file.name)
            self._read(
                described,
                options,
                lambda: report(f"Reading {self.name}", inner.stream.tell() / (inner.size or 1)),
            )
        if not options.case:
            self._refuse_raters_who_differ_in_case()
        self.joke_labels = list(self._jokes)
        found, whose = finder.find(self.joke_labels)
        self.joke_ids = np.unique(found[found != UNKNOWN])
        self.fingerprint = self._check(found, report)
        scale = "The scale is {:g} to {:g}.".format(*options.scale or SCALE)
        description = [*described.lines(), f"{scale} {whose}".strip()]
        self.notes = self._problems.refuse_or_note(file.name, description, options.skip_bad_rows)
        if self.n_ratings == 0:
            raise UserError(f"{file.name} holds no ratings that can be used.")

    def _read(self, described: Description, options: Options, report: Callable[[], None]) -> None:
        low, high = options.scale or SCALE
        off_scale = f"Ratings off the scale {low:g} to {high:g} (--scale states another)"
        count, used = 0, np.zeros(0)
        for frame in read_ratings(described, self._problems):
            report()
            values = frame["value"].to_numpy()
            count += len(values)
            if len(used) < 100:  # any more cannot be stars
                used = np.union1d(used, values)
            frame = self._problems.without(frame, ~pl.col("value").is_between(low, high), off_scale)
            if options.case == "ignore":
                frame = frame.with_columns(pl.col("rater").str.to_lowercase())
            self._sort_into_buckets(frame, np.interp(frame["value"].to_numpy(), (low, high), SCALE))
        is_on_our_scale = described.places("key") or described.places("count")
        if _look_like_stars(used, count) and not (options.scale or is_on_our_scale):
            described.doubt = (
                f"Its ratings are whole or half numbers from {used[0]:g} to {used[-1]:g}, as on "
                "a scale of stars. State its lowest and highest with --scale "
                f"(such as --scale 1 5, or --scale {SCALE[0]:g} {SCALE[1]:g} for ours)."
            )
            described.refuse_if_unclear(self.name)

    def _refuse_raters_who_differ_in_case(self) -> None:
        """Typed names want merging, and generated ids do not."""
        spellings: dict[str, str] = {}
        for label in filterfalse(str.isdigit, self._raters):
            if (other := spellings.setdefault(label.lower(), label)) != label:
                raise UserError(
                    f"{self.name} has raters that differ only in letter case, such as {other!r} "
                    f"and {label!r}. Say whether they are one person with --case "
                    "(such as --case ignore, or --case keep)."
                )

    def _sort_into_buckets(self, frame: pl.DataFrame, values: Array) -> None:
        entries = np.empty(len(frame), ENTRY)
        entries["rater"] = self._raters.numbers(frame["rater"].str.normalize("NFKC"))
        self._flagged.update(np.unique(entries["rater"][frame["flagged"].to_numpy()]).tolist())
        entries["joke"] = self._jokes.numbers(frame["joke"])
        entries["value"], entries["row"] = np.rint(values * STEPS), frame["row"].to_numpy()
        if len(self._raters) > MAX_RATERS or len(self._jokes) > MAX_JOKE_LABELS:
            raise TooLargeError(
                f"A file is limited to {MAX_RATERS:,} raters and {MAX_JOKE_LABELS:,} joke ids."
            )
        buckets = (entries["rater"] // BUCKET_RATERS).astype(np.uint16)
        entries, sizes = entries.take(buckets.argsort(kind="stable")), np.bincount(buckets)
        starts = starts_of(sizes)
        for bucket in np.flatnonzero(sizes).tolist():
            self._spool.add((self, bucket), entries[starts[bucket] : starts[bucket + 1]].tobytes())

    @property
    def _buckets(self) -> range:
        return range(math.ceil(len(self._raters) / BUCKET_RATERS))

    def _check(self, joke_of_label: Array, report: Progress) -> str:
        """Drop what is wrong or repeated, and hash the rest in a way that ignores its order."""
        names = np.array([zlib.crc32(label.encode()) for label in self._raters], dtype=np.uint64)
        total = 0
        for bucket in self._buckets:
            report(f"Checking {self.name}", bucket / len(self._buckets))
            entries = np.frombuffer(self._spool.read((self, bucket)), ENTRY).copy()
            entries = self._without_repeats(self._of_known_jokes(entries, joke_of_label))
            self._spool.add((self, "clean", bucket), entries.tobytes())
            self.n_ratings += len(entries)
            self.n_raters += len(np.flatnonzero(np.bincount(entries["rater"] % BUCKET_RATERS)))
            packed = entries["joke"].astype(int) << 12 | entries["value"] + 2048
            contents = packed.astype(np.uint64)
            total += int(_scrambled(_scrambled(contents) ^ names[entries["rater"]]).sum())
        return hashlib.sha256(f"{self.n_ratings} {total % 2**64}".encode()).hexdigest()

    def _of_known_jokes(self, entries: Array, joke_of_label: Array) -> Array:
        jokes = joke_of_label[entries["joke"]]
        if len(unknown := entries.compress(jokes == UNKNOWN)):
            label = self.joke_labels[unknown["joke"][0]].partition(MARK)[0]
            self._problems.add("Ratings of unknown jokes", unknown["row"], label)
        entries["joke"] = jokes
        return np.asarray(entries.compress(jokes != UNKNOWN))

    def _without_repeats(self, entries: Array) -> Array:
        """Sorted by rater, then as in the file."""
        pairs = entries["rater"].astype(int) << 32 | entries["joke"]
        if (np.diff(np.sort(pairs)) == 0).any():
            _, firsts, groups = np.unique(pairs, return_index=True, return_inverse=True)
            differs = entries["value"] != entries["value"][firsts][groups]
            in_conflict = np.bincount(groups, differs) > 0
            rows = entries["row"][in_conflict[groups]]
            self._problems.add("Conflicting duplicates (one rater, one joke, two values)", rows)
            entries = entries.take(np.sort(firsts[~in_conflict]))
        within_bucket = (entries["rater"] % BUCKET_RATERS).astype(np.uint16)
        return np.asarray(entries.take(within_bucket.argsort(kind="stable")))

    def chunks(self) -> Iterator[tuple[Ratings, Array]]:
        """Raters by first appearance, with `joke_ids` as the columns; and who is flagged."""
        columns = np.zeros(self.joke_ids.max() + 1, dtype=np.int32)
        columns[self.joke_ids] = np.arange(len(self.joke_ids))
        flagged = np.array(list(self._flagged))
        for bucket in self._buckets:
            entries = np.frombuffer(self._spool.read((self, "clean", bucket)), ENTRY)
            starts = starts_of(np.bincount(entries["rater"] % BUCKET_RATERS))
            items, values = columns[entries["joke"]], entries["value"] / STEPS
            ratings = Ratings(
                starts, items, values, len(self.joke_ids), SCALE, item_ids=self.joke_ids
            )
            yield ratings, np.isin(bucket * BUCKET_RATERS + np.arange(ratings.n_raters), flagged)


def _look_like_stars(used: Array, count: int) -> bool:
    """From the values that were used, sorted. Some files have −1 for unrated."""
    if count < 3 or used[0] < -1 or used[-1] <= 0 or (used * 2 % 1).any():
        return False
    return bool(used[-1] <= 5 or count >= (20 if (used % 1).any() else 5))


def _scrambled(numbers: Array) -> Array:
    for shift in (31, 29, 32):
        numbers = numbers * np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(shift)
    return numbers
