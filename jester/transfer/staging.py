"""Reading and checking a whole ratings file, on disk, before any of it is used."""

import hashlib
import zlib
from collections.abc import Iterator
from itertools import filterfalse
from typing import Protocol

import numpy as np
import polars as pl

from jester.core.errors import TooLargeError, UserError
from jester.core.jobs import Progress
from jester.core.spool import Spool
from jester.ratings.models import SCALE, STEPS
from jester.transfer.cells import KEY_MARK, read_cells, without
from jester.transfer.files import File, unzipped
from jester.transfer.layouts import IsJoke, Layout, MatrixLayout, RowsLayout, detect
from jester.transfer.options import Options
from jester.transfer.problems import Problems
from jester.transfer.tables import open_table
from recommender.arrays import Array
from recommender.ratings import Ratings, starts_of

RATINGS_HINT = r"rating|jester.data|^u\.data$|response"
ENTRY = np.dtype([("rater", "u4"), ("joke", "i4"), ("value", "i2"), ("row", "u4")])
BUCKET_RATERS = 2048
MAX_RATERS, MAX_JOKE_LABELS = 5_000_000, 200_000
STAR_LIKE_FROM = 20  # ratings
UNKNOWN = -1


class JokeFinder(Protocol):
    is_joke: IsJoke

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
        self, file: File, options: Options, finder: JokeFinder, spool: Spool, report: Progress
    ) -> None:
        self.name, self._spool = file.name, spool
        self.n_raters = self.n_ratings = 0
        self.notes: list[str] = []
        self._problems, self._raters, self._jokes = Problems(), Numbering(), Numbering()
        with unzipped(file, options, RATINGS_HINT) as inner:
            table = open_table(inner, options, RATINGS_HINT)
            layout = detect(file.name, table.head, options, finder.is_joke)
            self._read(read_cells(table, layout, self._problems), layout, options, report)
        if not options.case:
            self._refuse_raters_who_differ_in_case()
        self.joke_labels = list(self._jokes)
        found, whose = finder.find(self.joke_labels)
        self.joke_ids = np.unique(found[found != UNKNOWN])
        self.fingerprint = self._check(found, report)
        self.notes = [f"Read as {layout.description}. {whose}", *self.notes]
        self.notes += self._problems.settle(file.name, options.skip_bad_rows)
        if self.n_ratings == 0:
            raise UserError(f"{file.name} holds no ratings that can be used.")

    def _read(
        self,
        batches: Iterator[tuple[pl.DataFrame, float]],
        layout: Layout,
        options: Options,
        report: Progress,
    ) -> None:
        low, high = options.scale or SCALE
        off_scale = f"Ratings off the scale {low:g} to {high:g} (--scale states another)"
        count, star_like = 0, True
        for frame, share in batches:
            report(f"Reading {self.name}", share)
            frame = without(
                frame, ~pl.col("value").is_between(low, high), off_scale, self._problems
            )
            if options.case == "ignore":
                frame = frame.with_columns(pl.col("rater").str.to_lowercase())
            values = frame["value"].to_numpy()
            count += len(values)
            star_like = star_like and bool(((values >= 0) & (values * 2 % 1 == 0)).all())
            self._sort_into_buckets(frame, np.interp(values, (low, high), SCALE))
        on_our_scale = (
            layout.key is not None if isinstance(layout, RowsLayout) else layout.is_jester
        )
        if star_like and count >= STAR_LIKE_FROM and not (options.scale or on_our_scale):
            raise UserError(
                f"{self.name} has only whole or half ratings, none negative, as on a scale of "
                "stars. State its scale, such as --scale 1 5, or --scale -10 10 for ours."
            )
        if isinstance(layout, MatrixLayout) and layout.ignored:
            self.notes.append(f"Columns that are not jokes: {', '.join(layout.ignored[:20])}.")

    def _refuse_raters_who_differ_in_case(self) -> None:
        """Typed names want merging, and generated ids do not."""
        spellings: dict[str, str] = {}
        for label in filterfalse(str.isdigit, self._raters):
            if (other := spellings.setdefault(label.lower(), label)) != label:
                raise UserError(
                    f"{self.name} has raters that differ only in letter case, such as {other!r} "
                    f"and {label!r}. Say --case ignore if they are one person, or --case keep."
                )

    def _sort_into_buckets(self, frame: pl.DataFrame, values: Array) -> None:
        entries = np.empty(len(frame), ENTRY)
        entries["rater"] = self._raters.numbers(frame["rater"].str.normalize("NFKC"))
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
        return range(-(-len(self._raters) // BUCKET_RATERS))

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
            contents = (entries["joke"].astype(int) << 12 | entries["value"] + 2048).astype(
                np.uint64
            )
            total += int(_scrambled(_scrambled(contents) ^ names[entries["rater"]]).sum())
        return hashlib.sha256(f"{self.n_ratings} {total % 2**64}".encode()).hexdigest()

    def _of_known_jokes(self, entries: Array, joke_of_label: Array) -> Array:
        jokes = joke_of_label[entries["joke"]]
        if len(unknown := entries.compress(jokes == UNKNOWN)):
            label = self.joke_labels[unknown["joke"][0]].partition(KEY_MARK)[0]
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

    def chunks(self) -> Iterator[Ratings]:
        """Raters in order of first appearance, with `joke_ids` as the columns."""
        columns = np.zeros(self.joke_ids.max() + 1, dtype=np.int32)
        columns[self.joke_ids] = np.arange(len(self.joke_ids))
        for bucket in self._buckets:
            entries = np.frombuffer(self._spool.read((self, "clean", bucket)), ENTRY)
            starts = starts_of(np.bincount(entries["rater"] % BUCKET_RATERS))
            items, values = columns[entries["joke"]], entries["value"] / STEPS
            yield Ratings(starts, items, values, len(self.joke_ids), SCALE, item_ids=self.joke_ids)


def _scrambled(numbers: Array) -> Array:
    for shift in (31, 29, 32):
        numbers = numbers * np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(shift)
    return numbers
