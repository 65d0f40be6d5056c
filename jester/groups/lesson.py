"""Eigentaste as published, step by step, on one group's ratings."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from jester.groups.class_map import ClassMap
from jester.jokes.catalogue import CachedJoke
from jester.ratings.models import RaterGroup
from jester.ratings.scan import no_ratings, scans
from jester.training.eigenplane import PlaneChart, plane_chart
from jester.training.snapshot import current
from recommender import Eigentaste, Ratings
from recommender.arrays import Array, divide
from recommender.totals import Totals

MIN_RATERS = 3  # a figure from fewer would be too nearly one person's own
SHOWN_ROWS = 6


class Verdict(NamedTuple):
    joke: CachedJoke
    mean: float
    spread: float
    n_ratings: int


class Lesson:
    def __init__(self, group: RaterGroup, class_map: ClassMap) -> None:
        catalogue = current().catalogue
        ids = np.array(catalogue.live_ids, dtype=int)
        self._jokes = [catalogue.jokes[joke_id] for joke_id in catalogue.live_ids]
        self._gauge = [catalogue.live_ids.index(joke_id) for joke_id in class_map.gauge]
        self.gauge_jokes = [self._jokes[column] for column in self._gauge]
        parts = [part.ratings.over(ids) for part in scans(group.pk)]
        ratings = Ratings.stack([no_ratings(ids), *parts])
        self._ratings = ratings.take(np.isin(ratings.ids_or_rows(), class_map.rater_ids))
        table = class_map.gauge_ratings
        self._table = table[~np.isnan(table).any(axis=1)]
        self.n_raters = len(self._table)  # who rated the whole gauge

    @property
    def is_possible(self) -> bool:
        return self.n_raters >= MIN_RATERS and len(self._gauge) >= 2

    @cached_property
    def model(self) -> Eigentaste:
        levels = 1 + int(np.searchsorted([40, 200, 600], self.n_raters, "right"))
        return Eigentaste(gauge=self._gauge, levels=levels).fit(self._ratings)

    def rows(self) -> list[list[float]]:
        """A spread from the harshest to the most generous, which says nothing of who came when."""
        ordered = self._table[self._table.sum(axis=1).argsort()]
        places = np.unique(np.linspace(0, self.n_raters - 1, SHOWN_ROWS).round().astype(int))
        return list(ordered[places].tolist())

    def correlations(self) -> list[list[float]]:
        plane = self.model.plane_
        standard = divide(self._table - plane.means, plane.spreads)
        return list((standard.T @ standard / (self.n_raters - 1)).tolist())

    def loadings(self) -> list[tuple[CachedJoke, list[float]]]:
        return list(zip(self.gauge_jokes, self.model.plane_.axes.tolist(), strict=True))

    def variance_shares(self) -> list[float]:
        eigenvalues = self.model.plane_.eigenvalues
        return list(divide(eigenvalues[:2], np.full(2, eigenvalues.sum())).tolist())

    @cached_property
    def _cells(self) -> Array:
        return self.model.cells_.locate(self.model.plane_.project(self._table))

    @property
    def fullest_cell(self) -> int:
        return int(np.bincount(self._cells).argmax())

    def cells_chart(self) -> PlaneChart:
        return plane_chart(self.model)

    def cell(self) -> dict[str, Any]:
        totals, cell = self.model.totals_, self.fullest_cell
        counts, means = totals.counts[cell], self.model.tables_[cell]
        best = [column for column in (-means).argsort().tolist() if counts[column] >= 2]
        return {
            "plane": plane_chart(self.model, highlight=cell),
            "n_raters": int((self._cells == cell).sum()),
            "table": [(self._jokes[n], means[n], int(counts[n])) for n in best[: SHOWN_ROWS - 1]],
        }

    def verdicts(self) -> dict[str, Verdict]:
        """Among the jokes that a quarter of the group, and at least three, have rated."""
        ratings, totals = self._ratings, Totals.of_items(self._ratings)
        means = totals.means(0.0)
        scatter = np.bincount(
            ratings.items, (ratings.values - means[ratings.items]) ** 2, len(means)
        )
        spreads = np.sqrt(divide(scatter, totals.counts - 1.0))
        known = np.flatnonzero(totals.counts >= max(MIN_RATERS, self.n_raters / 4))
        tops = {
            "The favourite": means[known].argmax(),
            "The most divisive": spreads[known].argmax(),
        }
        return {
            title: Verdict(self._jokes[n], means[n], spreads[n], int(totals.counts[n]))
            for title, n in zip(tops, known[list(tops.values())].tolist(), strict=True)
        }
