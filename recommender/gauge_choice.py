"""Choosing a gauge set that tells much about a rater, and that they will enjoy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recommender.eigentaste.adaptive import AdaptiveEigentaste

GAUGE_SIZE = 5
BALANCED = 0.5  # a lean of 0 wants information alone, and 1 enjoyment alone
# At a balanced lean, the best item's information is worth this share of the scale in enjoyment.
INFORMATION_WORTH = 0.1
# A set gives way to one that is better by this share of the scale, beyond doubt.
CLEAR_GAIN = 0.015
# And only once the raters are at least this many, and this many times those it was picked on.
MIN_RATERS, GROWTH = 20, 3


class GaugeFigures(NamedTuple):
    enjoyment: float  # the mean rating that its items are expected to get
    information: float  # the share of the variance in the other items' ratings that it explains


def pick_gauge(
    model: AdaptiveEigentaste,
    size: int = GAUGE_SIZE,
    lean: float = BALANCED,
    pinned: Sequence[int] = (),
    excluded: Sequence[int] = (),
) -> list[int]:
    """Greedily add the item with the best mix of mean rating and variance taken from the others."""
    if set(pinned) & set(excluded):
        raise ValueError("An item cannot be both pinned and excluded.")
    if not 0 <= lean <= 1:
        raise ValueError(f"lean must be from 0 to 1, not {lean}.")
    chosen = list(dict.fromkeys(pinned))
    least, most = max(len(chosen), 1), model.n_items_ - len(set(excluded))
    if not least <= size <= most:
        raise ValueError(f"size must be from {least} to {most}, not {size}.")

    width = model.scale_[1] - model.scale_[0]
    enjoyment = (model.means_ - model.uncertainty) / width  # everyone gets it, so no long shots
    tie_break = 1e-9 * np.random.default_rng(model.seed).random(model.n_items_)
    while len(chosen) < size:
        gains = model.whole_gaussian.information(np.array(chosen, dtype=int))
        gains[[*chosen, *excluded]] = 0
        information = INFORMATION_WORTH * gains / (gains.max() or 1)
        worth = (1 - lean) * information + lean * enjoyment + tie_break
        worth[[*chosen, *excluded]] = -np.inf
        chosen.append(int(worth.argmax()))
    return chosen


def gauge_figures(model: AdaptiveEigentaste, gauge: Sequence[int]) -> GaugeFigures:
    columns = np.array(gauge, dtype=int)
    return GaugeFigures(
        float(model.means_[columns].mean()), model.whole_gaussian.explained(columns)
    )


def clearly_better_gauge(
    model: AdaptiveEigentaste, gauge: Sequence[int], size: int, excluded: Sequence[int] = ()
) -> list[int] | None:
    """A set of this size whose items visitors would surely enjoy more, if there is one."""
    better = pick_gauge(model, size, excluded=excluded)
    shares = np.zeros(model.n_items_)
    shares[better] += 1 / len(better)
    shares[list(gauge)] -= 1 / len(gauge)
    gain, doubt = shares @ model.means_, np.linalg.norm(shares * model.uncertainty)
    needed = CLEAR_GAIN * (model.scale_[1] - model.scale_[0])
    return better if gain - 2 * doubt > needed else None


def is_due_for_review(n_raters: int, n_raters_when_picked: int) -> bool:
    return n_raters >= max(MIN_RATERS, GROWTH * n_raters_when_picked)
