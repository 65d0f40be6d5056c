"""Two ways to cut the eigenplane into cells."""

from __future__ import annotations

import numpy as np

from recommender.arrays import Array, k_means, largest
from recommender.storage import record

SAMPLE_SIZE = 4000


@record
class Crowd:
    """Where raters lie: their bounds, which include the origin, and a sample of their points."""

    low: Array
    high: Array
    sample: Array


@record
class CrowdSummary:
    """A crowd with the lots of its sampled raters, by which two samples become one."""

    crowd: Crowd
    lots: Array

    @classmethod
    def of(cls, points: Array, lots: Array) -> CrowdSummary:
        by_axis, drawn = np.ascontiguousarray(points.T), largest(lots, SAMPLE_SIZE)
        low, high = by_axis.min(axis=1, initial=0), by_axis.max(axis=1, initial=0)
        return cls(Crowd(low, high, points[drawn]), lots[drawn])

    def __add__(self, other: CrowdSummary) -> CrowdSummary:
        one, two, lots = self.crowd, other.crowd, np.append(self.lots, other.lots)
        drawn = largest(lots, SAMPLE_SIZE)
        sample = np.concatenate([one.sample, two.sample])[drawn]
        low, high = np.minimum(one.low, two.low), np.maximum(one.high, two.high)
        return CrowdSummary(Crowd(low, high, sample), lots[drawn])


@record
class Rectangles:
    """Goldberg's recursive clustering: each level halves the cells that touch the origin.

    Carrying every cut across the whole plane gives a grid whose slots each lie in one cell,
    so that finding a cell is one search along each axis.
    """

    edges: Array  # components × (2 · levels + 1)
    cell_of_slot: Array

    @classmethod
    def of(cls, crowd: Crowd, levels: int) -> Rectangles:
        halvings = 0.5 ** np.arange(levels)
        below, above = np.outer(crowd.low, halvings), np.outer(crowd.high, halvings[::-1])
        edges = np.column_stack([below, np.zeros(len(below)), above])
        shape = (2 * levels,) * len(edges)
        slots = np.indices(shape).reshape(len(edges), -1).T
        depths = np.minimum(slots, 2 * levels - 1 - slots)  # 0 at the rim
        rings = depths.min(axis=1, keepdims=True)
        identities = np.column_stack([rings, slots >= levels, depths > rings])
        return cls(edges, np.unique(identities, axis=0, return_inverse=True)[1].reshape(shape))

    def __len__(self) -> int:
        return int(self.cell_of_slot.max()) + 1

    def locate(self, points: Array) -> Array:
        """The cell of each point. Ignoring the outer edges sends outliers to the nearest cell."""
        cuts = self.edges[:, 1:-1]
        slots = [cuts[axis].searchsorted(points[..., axis], "right") for axis in range(len(cuts))]
        return np.asarray(self.cell_of_slot[tuple(slots)])

    def boxes(self) -> Array:
        """Cells × (low corner, high corner) × components."""
        axes = np.arange(len(self.edges))
        slots = (np.argwhere(self.cell_of_slot == cell) for cell in range(len(self)))
        corners = [[inside.min(axis=0), inside.max(axis=0) + 1] for inside in slots]
        return np.asarray(self.edges[axes, np.array(corners)])


@record
class Centroids:
    """k-means cells: each point belongs to the nearest centre."""

    centres: Array

    @classmethod
    def of(cls, crowd: Crowd, count: int, seed: int) -> Centroids:
        return cls(k_means(crowd.sample, count, seed)[0] if len(crowd.sample) else crowd.low[None])

    def __len__(self) -> int:
        return len(self.centres)

    def locate(self, points: Array) -> Array:
        closeness = 2 * points @ self.centres.T - np.square(self.centres).sum(axis=1)
        return np.asarray(closeness.argmax(axis=-1))

    def boxes(self) -> Array:
        """Each centre, as a box of no size."""
        return np.stack([self.centres, self.centres], axis=1)
