"""Telling scripts from people."""

import numpy as np

from jester.ratings.models import Standing
from recommender.arrays import Array
from recommender.ratings import Ratings

READING_TIME = 1000  # milliseconds: the shortest joke takes longer than this to read and rate
MIN_TIMED_RATINGS = 5
MIN_EQUAL_RATINGS = 10


def judge(ratings: Ratings, times: Array, stored: Array) -> Array:
    """Each rater's standing on their ratings so far. A decision by staff is never overruled."""
    verdicts = np.full(ratings.n_raters, Standing.ORDINARY.value)
    verdicts[_one_value(ratings)] = Standing.ONE_VALUE
    verdicts[_too_fast(ratings, times)] = Standing.TOO_FAST
    return np.where(np.isin(stored, [Standing.TRUSTED, Standing.EXCLUDED]), stored, verdicts)


def _one_value(ratings: Ratings) -> Array:
    firsts = np.append(ratings.values, 0)[ratings.starts[:-1]]
    others = ratings.where(ratings.values != ratings.per_rating(firsts))
    return np.asarray((ratings.counts >= MIN_EQUAL_RATINGS) & (others.counts == 0))


def _too_fast(ratings: Ratings, times: Array) -> Array:
    """Whether most of a rater's ratings came within the reading time of the one before."""
    timed = times > 0
    by_rater_then_time = np.sort(ratings.raters()[timed] << 44 | times[timed] // 1000)
    raters = by_rater_then_time >> 44
    counts = np.bincount(raters, minlength=ratings.n_raters)
    hasty = np.bincount(raters[1:], np.diff(by_rater_then_time) < READING_TIME, ratings.n_raters)
    return np.asarray((counts >= MIN_TIMED_RATINGS) & (hasty > (counts - 1) / 2))
