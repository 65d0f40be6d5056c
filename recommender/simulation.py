"""Simulated raters, for demonstrations, tests and benchmarks."""

from dataclasses import dataclass, field

import numpy as np

from recommender.arrays import Array
from recommender.ratings import JESTER_SCALE, Ratings, starts_of

TASTE_GROUPS = 6


@dataclass
class Population:
    """Raters in a few taste groups, each of which likes some topics and dislikes others.

    rating = the item's quality + the rater's generosity + their liking for its topic + noise
    """

    topics: Array  # each item's topic number
    seed: int = 0
    qualities: Array = field(init=False)

    def __post_init__(self) -> None:
        self._random = np.random.default_rng(self.seed)
        self.qualities = self._random.normal(0.8, 1.4, len(self.topics))
        self._group_likings = self._random.normal(0, 2.8, (TASTE_GROUPS, self.topics.max() + 1))
        self._group_likings -= self._group_likings.mean(axis=0)

    def rate(self, n_raters: int, density: float = 1.0, gauge: list[int] | None = None) -> Ratings:
        """New raters, who rate the gauge and each other item with probability `density`."""
        random, n_items = self._random, len(self.topics)
        n_cells = n_raters * n_items
        # Geometric gaps pick cells independently, without a draw for every cell.
        picked = random.geometric(density, int(n_cells * density * 1.05) + 100).cumsum() - 1
        gauge_cells = np.add.outer(np.arange(n_raters) * n_items, np.array(gauge or [], dtype=int))
        cells = np.sort(np.append(picked[picked < n_cells], gauge_cells))
        raters, items = np.divmod(cells[np.diff(cells, prepend=-1) > 0], n_items)

        likings = self._group_likings[random.integers(TASTE_GROUPS, size=n_raters)]
        likings += random.normal(0, 1.2, likings.shape) + random.normal(0, 1.8, (n_raters, 1))
        values = self.qualities[items] + likings[raters, self.topics[items]]
        values = (values + random.normal(0, 2.2, len(values))).clip(*JESTER_SCALE).round(2)
        starts = starts_of(np.bincount(raters, minlength=n_raters))
        return Ratings(starts, items.astype(np.int32), values, n_items, JESTER_SCALE)
