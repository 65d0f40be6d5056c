"""The geometry of small SVG charts, which templates/charts/ draws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

LEFT, WIDTH, BASELINE, HEIGHT = 4, 392, 140, 120
MOST_LABELS = 12


class Mark(NamedTuple):
    x: float  # of its middle
    y: float
    label: str
    caption: str
    labelled: bool


@dataclass(frozen=True)
class Chart:
    marks: list[Mark]
    bar_width: float

    @property
    def description(self) -> str:
        return "; ".join(f"{mark.label}: {mark.caption}" for mark in self.marks)


def chart(
    labels: Sequence[object], values: Sequence[float], style: str = ",", from_zero: bool = True
) -> Chart:
    """`style` is the format of the values' captions."""
    top, least = max(values, default=0), min(values, default=0)
    bottom = 0 if from_zero else least - 0.2 * (top - least)
    step, every = WIDTH / max(len(values), 1), math.ceil(len(values) / MOST_LABELS)
    marks = []
    for place, (label, value) in enumerate(zip(labels, values, strict=True)):
        height = round(HEIGHT * (value - bottom) / (top - bottom or 1), 1)
        x, y = round(LEFT + step * (place + 0.5), 1), round(BASELINE - height, 1)
        labelled = (len(values) - 1 - place) % every == 0
        marks.append(Mark(x, y, str(label), format(value, style), labelled))
    return Chart(marks, round(min(0.8 * step, 48), 1))


def histogram(counts: Sequence[int], low: float, high: float) -> Chart:
    """Even bins from `low` to `high`, labelled by their middles."""
    middles = (low + (place + 0.5) * (high - low) / len(counts) for place in range(len(counts)))
    return chart([f"{middle:+g}".replace("-", "−") for middle in middles], counts)
