"""The input of every algorithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Array, divide
from recommender.ids import plain_ids
from recommender.sampling import lots
from recommender.storage import record

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Scale = tuple[float, float]
JESTER_SCALE = (-10.0, 10.0)


@record
class Ratings:
    """A sparse raters × items table that remembers the order of each rater's ratings.

    Rater r gave `values[starts[r]:starts[r + 1]]` to the same slice of `items`, oldest first.
    Build one with one of the `from_` methods, which check their input.
    """

    starts: Array
    items: Array
    values: Array
    n_items: int
    scale: Scale
    rater_ids: Array | None = None
    item_ids: Array | None = None

    @classmethod
    def from_dense(cls, matrix: ArrayLike, *, scale: Scale) -> Ratings:
        """From a raters × items array in which NaN, or a masked entry, is unrated."""
        table: Array = np.ma.filled(np.ma.asarray(matrix, dtype=float), np.nan)
        if table.ndim != 2:
            raise ValueError(f"matrix must be raters × items, not of shape {table.shape}")
        rated = ~np.isnan(table)
        items = np.broadcast_to(np.arange(table.shape[1], dtype=np.int32), table.shape)[rated]
        starts = starts_of(rated.sum(axis=1))
        return cls(starts, items, table[rated], table.shape[1], _checked_scale(table[rated], scale))

    @classmethod
    def from_sparse(cls, matrix: Any, *, scale: Scale) -> Ratings:
        """From a SciPy sparse matrix. Every stored entry is a rating, a stored 0 too."""
        entries = matrix.tocoo()
        return cls._from_positions(entries.row, entries.col, entries.data, entries.shape, scale)

    @classmethod
    def from_columns(
        cls, raters: ArrayLike, items: ArrayLike, values: ArrayLike, *, scale: Scale
    ) -> Ratings:
        """From one (rater, item, value) per rating, oldest first. Rows and columns sort by id."""
        rater_ids, rows = np.unique(plain_ids(raters, "raters"), return_inverse=True)
        item_ids, columns = np.unique(plain_ids(items, "items"), return_inverse=True)
        ratings = cls._from_positions(rows, columns, values, (len(rater_ids), len(item_ids)), scale)
        return replace(ratings, rater_ids=rater_ids, item_ids=item_ids)

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        *,
        scale: Scale,
        rater: str = "rater",
        item: str = "item",
        value: str = "rating",
        time: str | None = None,
    ) -> Ratings:
        """From a pandas or Polars table with a rating per row, oldest first or with a `time`."""
        names = [rater, item, value] if time is None else [rater, item, value, time]
        if missing := [name for name in names if name not in frame.columns]:
            raise ValueError(
                f"The frame has no column {missing[0]!r}, only {list(frame.columns)}. "
                "Name yours with rater=, item= and value=."
            )
        raters, items, values, *times = (frame[name].to_numpy() for name in names)
        order = times[0].argsort(kind="stable") if times else slice(None)
        return cls.from_columns(raters[order], items[order], values[order], scale=scale)

    @classmethod
    def _from_positions(
        cls, rows: Array, columns: Array, values: ArrayLike, shape: tuple[int, int], scale: Scale
    ) -> Ratings:
        numbers = np.asarray(values, dtype=float)
        if not rows.shape == columns.shape == numbers.shape:
            raise ValueError("raters, items and values must be equally long")
        cells = np.sort(rows.astype(np.int64) * shape[1] + columns)
        if repeats := np.count_nonzero(cells[1:] == cells[:-1]):
            raise ValueError(f"{repeats} ratings repeat a (rater, item) pair")
        order = rows.argsort(kind="stable")
        starts = starts_of(np.bincount(rows, minlength=shape[0]))
        items = columns[order].astype(np.int32)
        return cls(starts, items, numbers[order], shape[1], _checked_scale(numbers, scale))

    @classmethod
    def stack(cls, parts: Sequence[Ratings]) -> Ratings:
        """The raters of all parts, which share their items."""
        ids = [part.rater_ids for part in parts if part.rater_ids is not None]
        return replace(
            parts[0],
            starts=starts_of(np.concatenate([part.counts for part in parts])),
            items=np.concatenate([part.items for part in parts]),
            values=np.concatenate([part.values for part in parts]),
            rater_ids=np.concatenate(ids) if len(ids) == len(parts) else None,
        )

    def __add__(self, other: Ratings) -> Ratings:
        return Ratings.stack([self, other])

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<{len(self):,} ratings of {self.n_items:,} items by {self.n_raters:,} raters>"

    @property
    def n_raters(self) -> int:
        return len(self.starts) - 1

    @property
    def width(self) -> float:
        return self.scale[1] - self.scale[0]

    @cached_property
    def counts(self) -> Array:
        """How many ratings each rater gave."""
        return np.diff(self.starts)

    def per_rating(self, per_rater: Array) -> Array:
        """Repeat each rater's entry once for each of their ratings."""
        return np.repeat(per_rater, self.counts)

    def raters(self) -> Array:
        """The row of each rating."""
        return self.per_rating(np.arange(self.n_raters))

    def rater_means(self, per_rating: Array, otherwise: float = 0.0) -> Array:
        sums, has_rated = np.zeros(self.n_raters), self.counts > 0
        sums[has_rated] = np.add.reduceat(per_rating, self.starts[:-1][has_rated], dtype=float)
        return divide(sums, self.counts, otherwise)

    def rows(self) -> Iterator[tuple[Array, Array]]:
        """Each rater's items and values."""
        for start, stop in pairwise(self.starts.tolist()):
            yield self.items[start:stop], self.values[start:stop]

    def chunks(self, size: int) -> Iterator[Ratings]:
        """Consecutive raters, about `size` ratings at a time. There is always one chunk."""
        cuts = np.searchsorted(self.starts, np.arange(size, len(self), size)).tolist()
        named = replace(self, rater_ids=self.ids_or_rows())  # so that each keeps their lots
        for first, last in pairwise([0, *cuts, self.n_raters]):
            yield named.rows_between(first, last)

    def rows_between(self, first: int, stop: int) -> Ratings:
        """Consecutive raters, without a copy of their ratings."""
        starts = self.starts[first : stop + 1]
        return replace(
            self,
            starts=starts - starts[0],
            items=self.items[starts[0] : starts[-1]],
            values=self.values[starts[0] : starts[-1]],
            rater_ids=None if self.rater_ids is None else self.rater_ids[first:stop],
        )

    def ids_or_rows(self) -> Array:
        return np.arange(self.n_raters) if self.rater_ids is None else self.rater_ids

    def lots(self, purpose: str) -> Array:
        """A number from 0 to 1 for each rater, which is theirs in whichever chunk they come."""
        return lots(self.ids_or_rows(), purpose)

    def sample(self, share: float, purpose: str) -> Ratings:
        """About this share of the raters."""
        return self if share >= 1 else self.take(self.lots(purpose) < share)

    def take(self, raters: Array) -> Ratings:
        """The raters picked by row numbers or by a mask."""
        counts = self.counts[raters]
        starts = starts_of(counts)
        picked = np.arange(starts[-1]) + np.repeat(self.starts[:-1][raters] - starts[:-1], counts)
        return replace(
            self,
            starts=starts,
            items=self.items[picked],
            values=self.values[picked],
            rater_ids=None if self.rater_ids is None else self.rater_ids[raters],
        )

    def where(self, keep: Array) -> Ratings:
        """The same raters and items, with only the ratings that the mask keeps."""
        starts = np.searchsorted(np.flatnonzero(keep), self.starts)
        return replace(self, starts=starts, items=self.items[keep], values=self.values[keep])

    def over(self, item_ids: Array) -> Ratings:
        """With these items as its columns, in this order. Ratings of other items are dropped."""
        column_of = {item: column for column, item in enumerate(item_ids.tolist())}
        own_ids = range(self.n_items) if self.item_ids is None else self.item_ids.tolist()
        columns = np.array([column_of.get(item, -1) for item in own_ids], dtype=np.int32)
        moved = replace(self, items=columns[self.items], n_items=len(item_ids), item_ids=item_ids)
        return moved.where(moved.items >= 0)

    def dense(self, columns: Sequence[int] | Array | None = None) -> Array:
        """Some columns, or all, as an array in which NaN is unrated."""
        wanted = np.arange(self.n_items) if columns is None else np.asarray(columns, dtype=int)
        position = np.full(self.n_items, -1, dtype=np.int32)
        position[wanted] = np.arange(len(wanted))
        picked = np.flatnonzero((position >= 0).take(self.items))
        rows = np.repeat(np.arange(self.n_raters), np.diff(np.searchsorted(picked, self.starts)))
        table = np.full((self.n_raters, len(wanted)), np.nan)
        table[rows, position[self.items[picked]]] = self.values[picked]
        return table

    def sparse(self, entries: Array) -> csr_array[Any]:
        """A SciPy matrix with one of `entries` in the place of each rating."""
        from scipy.sparse import csr_array

        # SciPy may sort a row in place, which would lose the order of the ratings.
        layout = (entries, self.items, self.starts.astype(np.min_scalar_type(-len(self) - 2**16)))
        return csr_array(layout, shape=(self.n_raters, self.n_items), copy=True)


def starts_of(counts: Array) -> Array:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def _checked_scale(values: Array, scale: Scale) -> Scale:
    low, high = map(float, scale)
    if not -np.inf < low < high < np.inf:
        raise ValueError(f"scale must be (lowest, highest), not {scale}")
    off = values[~((values >= low) & (values <= high))]
    if len(off):
        raise ValueError(
            f"{len(off)} values are off the scale {low:g} to {high:g}, such as {off[0]}"
        )
    return low, high
