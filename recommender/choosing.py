"""Which item to serve next. The site and the evaluations both choose with this.

Item j is served with probability proportional to exp(−k (top − scoreⱼ) / √(sⱼ² + s_top²)), where
sⱼ is the uncertainty of its mean. So exploring fades by itself as the ratings come in.
"""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Array

SHARPNESS = 4  # k
# Items with fewer ratings than this get a share of the picks among them, whatever their scores.
BARELY_RATED_BELOW, BARELY_RATED_SHARE = 3, 0.1
# Those with fewer than this get no more than a share besides, while good proven ones are left.
UNPROVEN_BELOW, UNPROVEN_SHARE = 20, 0.1
MIN_PROVEN_ITEMS = 30
AS_GOOD = 0.0125  # of the scale: a pick that is this near the best is not called exploring


class Choice(NamedTuple):
    item: int
    probability: float  # that this item would be the one
    explores: bool


class Chooser:
    def __init__(
        self, uncertainty: Array, counts: Array, width: float, random_share: float = 0.0
    ) -> None:
        """`counts` are the items' numbers of ratings, and `width` is that of the scale."""
        self._variances = np.square(uncertainty)
        self._as_good, self._random_share = AS_GOOD * width, random_share
        self._barely_rated = np.flatnonzero(counts < BARELY_RATED_BELOW)
        self._unproven = np.flatnonzero(counts < UNPROVEN_BELOW)
        self._proven = np.flatnonzero(counts >= UNPROVEN_BELOW)

    def choose(self, scores: Array, available: Array, lot: float) -> Choice | None:
        """The item that a number from 0 to 1 falls on, among those in the mask `available`."""
        offered = np.where(available, scores, -np.inf)
        best = offered.max(initial=-np.inf)
        if best == -np.inf:
            return None
        chances, share = self._chances(scores, offered), self._random_share
        if at_random := lot < share:
            item = np.flatnonzero(available)[int(lot / share * np.count_nonzero(available))]
        else:
            running = chances.cumsum()
            item = running.searchsorted((lot - share) / (1 - share) * running[-1], "right")
        probability = (1 - share) * chances[item] + share / np.count_nonzero(available)
        explores = at_random or scores[item] < best - self._as_good
        return Choice(int(item), float(probability), bool(explores))

    def _chances(self, scores: Array, offered: Array) -> Array:
        chances = self._near_the_top(offered)
        if len(self._unproven) and len(self._proven) >= MIN_PROVEN_ITEMS:
            chances = self._holding_back_the_unproven(chances, scores, offered)
        waiting = self._barely_rated[offered[self._barely_rated] > -np.inf]
        if len(waiting):
            chances *= 1 - BARELY_RATED_SHARE
            chances[waiting] += BARELY_RATED_SHARE / len(waiting)
        return chances

    def _near_the_top(self, offered: Array) -> Array:
        top = offered.argmax()
        gaps = (offered - offered[top]) / np.sqrt(self._variances + self._variances[top])
        weights = np.exp(SHARPNESS * gaps)
        return np.asarray(weights / weights.sum())

    def _holding_back_the_unproven(self, chances: Array, scores: Array, offered: Array) -> Array:
        """Enough long shots would crowd out any favourite, however poor each one's odds."""
        wanted = chances[self._unproven].sum()
        if wanted <= UNPROVEN_SHARE or offered[self._proven].max() < scores[self._proven].mean():
            return chances
        proven_only = offered.copy()
        proven_only[self._unproven] = -np.inf
        held_back = (1 - UNPROVEN_SHARE) * self._near_the_top(proven_only)
        held_back[self._unproven] = chances[self._unproven] * UNPROVEN_SHARE / wanted
        return held_back
