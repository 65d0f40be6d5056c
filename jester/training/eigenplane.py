"""The eigenplane as a picture."""

from dataclasses import dataclass

import numpy as np

from jester.jokes.catalogue import CachedJoke, Catalogue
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
    low, high = (_two(bound) for bound in (model.crowd_.low, model.crowd_.high))
    span = np.where(high > low, high - low, 1)

    def pixels(points: Array) -> Array:
        shares = ((_two(points) - low) / span).clip(0, 1) * [1, -1] + [0, 1]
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


def _two(points: Array) -> Array:
    return np.concatenate([points, np.zeros_like(points)], axis=-1)[..., :2]


def axis_ends(model: Eigentaste, catalogue: Catalogue) -> dict[str, CachedJoke | None]:
    """For each edge of the plane, a different gauge joke that raters toward it favour."""
    assert model.item_ids_ is not None
    jokes = [catalogue.jokes.get(joke_id) for joke_id in model.item_ids_[model.gauge_].tolist()]
    across, up = _two(model.plane_.axes).T

    ends: dict[str, CachedJoke | None] = {}
    for edge, loadings in {"top": up, "bottom": -up, "right": across, "left": -across}.items():
        ranked = (jokes[place] for place in (-loadings).argsort())
        live = [joke for joke in ranked if joke and joke.is_shown]
        ends[edge] = next((joke for joke in live if joke not in ends.values()), None)
    return ends
