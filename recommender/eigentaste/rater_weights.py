"""How much each rater counts in a training, so that a few scripts cannot outvote the people.

Raters are judged against the items' means alone. A model of taste would learn to expect a script.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from recommender.arrays import Array
from recommender.ratings import Ratings

FIRST_VOTE = 40  # ratings
PASSER_BY = 5  # with fewer ratings than this, and than most, there is no telling a rater's intent
FULL_SAY = 30  # with fewer than this, and than most, a rater gives way to an item's other raters
CONTRARY_LOG_ODDS = -5  # that a rater turns the scale upside down, before their ratings are seen
# A rater's scatter about the means, as a share of the variance of all ratings. Any steadier than
# the first counts no more for it, and any wilder than the second soon counts for nothing.
STEADY, WILD = 0.6, 2.0
ORDINARY_PSEUDO_RATINGS = 10


class RaterWeights(NamedTuple):
    credit: Array  # that they are in earnest: 1 for nearly everyone
    steadiness: Array  # the inverse of their noise, as against the steadiest raters'
    say: Array  # their weight among an item's raters: low for a short visit

    @classmethod
    def one_vote_each(cls, ratings: Ratings) -> RaterWeights:
        """While the means are unknown, rating more items buys no more say."""
        ones = np.ones(ratings.n_raters)
        return cls(FIRST_VOTE / np.maximum(ratings.counts, FIRST_VOTE), ones, ones)

    @classmethod
    def against(
        cls, means: Array, variance: float, usual_count: float, ratings: Ratings
    ) -> RaterWeights:
        counts, values, expected = ratings.counts, ratings.values, means.take(ratings.items)
        average = ratings.rater_means
        own_mean, expected_mean = average(values), average(expected)

        agreement = counts * (average(values * expected) - own_mean * expected_mean)
        contrary_log_odds = CONTRARY_LOG_ODDS - 2 * agreement / variance
        upright = 1 / (1 + np.exp(contrary_log_odds.clip(max=50)))

        squares = counts * (average(np.square(values - expected)) - (own_mean - expected_mean) ** 2)
        scatter = (squares / variance + ORDINARY_PSEUDO_RATINGS) / (
            counts + ORDINARY_PSEUDO_RATINGS
        )
        stayed = counts / min(PASSER_BY, usual_count)
        credit = upright * np.square(np.minimum(WILD / scatter, 1) * np.minimum(stayed, 1))
        say = np.square(np.minimum(counts / min(FULL_SAY, usual_count), 1))
        return cls(credit, np.minimum(STEADY / scatter, 1), say)

    def between(self, first: int, stop: int) -> RaterWeights:
        return RaterWeights(*(each[first:stop] for each in self))
