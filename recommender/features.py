"""What is known of items before anyone has rated them."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Array, divide, largest

MAX_TOPICS = 50


class ItemFeatures(NamedTuple):
    topics: list[int] | None = None  # a number for each item's topic, or −1
    lengths: list[int] | None = None  # of their texts; 0 if unknown

    def on_topic(self, n_items: int) -> Array:
        """Items × topics, the commonest first: whether the item is on that topic."""
        topics = np.array(self.topics or [-1] * n_items)
        names, sizes = np.unique(topics[topics >= 0], return_counts=True)
        return np.asarray(topics[:, None] == names[largest(sizes, MAX_TOPICS)])

    def design(self, rated: Array, counts: Array | None = None) -> Array:
        """A row for each item to regress on: 1, its topic, its log length and its log count."""
        columns = [np.ones(len(rated)), self.on_topic(len(rated))]
        if self.lengths is not None:
            lengths = np.array(self.lengths)
            columns.append(_standardised(np.log1p(lengths), rated & (lengths > 0)) * (lengths > 0))
        if counts is not None:
            columns.append(_standardised(np.log1p(counts), rated))
        return np.column_stack(columns)


NO_FEATURES = ItemFeatures()


def _standardised(values: Array, known: Array) -> Array:
    """Kept within the range of the known values, as a line fitted to those says nothing beyond."""
    if not known.any() or np.ptp(values[known]) == 0:
        return np.zeros(len(values))
    sample = values[known]
    return divide(values.clip(sample.min(), sample.max()) - sample.mean(), np.array(sample.std()))
