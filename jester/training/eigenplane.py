"""The eigenplane as a picture."""

from dataclasses import dataclass

import numpy as np

from recommender import Eigentaste
from recommender.arrays import Array

MIN_MAPPED_RATERS = 10
SIZE, MARGIN = 400, 14
DOTS = 900


@dataclass(frozen=True)
class PlaneChart:
    cells: list[dict[str, int]]
    crowd: str  # an SVG path with a dot for each sampled rater
    you: list[int] | None
    highlight: int | None


def plane_chart(
    model: Eigentaste, position: Array | None = None, highlight: int | None = None
) -> PlaneChart:
    """The first two components, scaled to fill the picture."""
    low, high = (first_two(bound) for bound in (model.crowd_.low, model.crowd_.high))
    span = np.where(high > low, high - low, 1)

    def pixels(points: Array) -> Array:
        shares = ((first_two(points) - low) / span).clip(0, 1) * [1, -1] + [0, 1]
        return np.asarray(np.rint(MARGIN + shares * (SIZE - 2 * MARGIN)), dtype=int)

    boxes = pixels(model.cells_.boxes()).tolist() if model.components <= 2 else []
    cells = [
        {"x": left, "y": top, "width": right - left, "height": bottom - top}
        for (left, bottom), (right, top) in boxes
    ]
    crowd = dots(pixels(model.crowd_.sample[:DOTS]))
    if position is None:
        return PlaneChart(cells, crowd, None, highlight)
    return PlaneChart(cells, crowd, pixels(position).tolist(), int(model.cells_.locate(position)))


def dots(pixels: Array) -> str:
    return "".join(f"M{x} {y}h0" for x, y in sorted(pixels.tolist()))  # in no rater's order


def first_two(points: Array) -> Array:
    return np.concatenate([points, np.zeros_like(points)], axis=-1)[..., :2]
