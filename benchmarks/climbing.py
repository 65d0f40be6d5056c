"""A search among settings that tries few of their combinations."""

from collections.abc import Callable
from functools import cache
from typing import Any

WORTH_A_STEP = 1e-4  # as a share of the loss

Settings = dict[str, Any]


def climb(
    choices: dict[str, list[Any]], start: Settings, loss: Callable[..., float]
) -> tuple[Settings, float]:
    """Move one setting at a time to its next value, until no such step lowers the loss."""
    loss, best, previous = cache(loss), start, None
    while best != previous:
        previous = best
        for name, values in choices.items():
            for step in (-1, 1):
                while 0 <= (place := values.index(best[name]) + step) < len(values):
                    tried = best | {name: values[place]}
                    if loss(**best) - loss(**tried) < WORTH_A_STEP * abs(loss(**best)):
                        break
                    best = tried
    return best, loss(**best)
