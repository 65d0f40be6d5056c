"""Checking a new model before it may serve."""

import time
import timeit
from functools import partial

import numpy as np

from jester.core.errors import UserError
from jester.ratings.models import SCALE
from jester.training.bundle import Bundle
from recommender import Algorithm, storage

SLOWEST_RANKING = 0.015  # seconds; the default algorithm takes under a hundredth of that


def checked_bytes(bundle: Bundle) -> bytes:
    """The bundle as it is stored, after reading it back and trying every model in it."""
    data = storage.dumps(bundle)
    for member in storage.loads(data).members():
        for items in (np.arange(0), np.arange(min(member.n_items_, 20))):
            values = np.linspace(SCALE[0], SCALE[1], len(items))
            numbers = [member.estimate(items, values), member.scores(items, values)]
            if not np.isfinite(numbers).all():
                raise UserError(f"{member.name} gave predictions that are not numbers.")
        if (seconds := _seconds_to_rank(member)) > SLOWEST_RANKING:
            raise UserError(
                f"{member.name} is too slow to serve with these options: {1000 * seconds:.0f} ms "
                f"to pick a joke, where the limit is {1000 * SLOWEST_RANKING:.0f}."
            )
    return data


def _seconds_to_rank(model: Algorithm) -> float:
    """Processor time, and the least of a few tries, so that a busy machine is not blamed on it."""
    items = np.arange(min(model.n_items_, 50))
    rank = partial(model.scores, items, np.linspace(*SCALE, len(items)))
    return min(timeit.repeat(rank, timer=time.thread_time, number=1, repeat=5))
