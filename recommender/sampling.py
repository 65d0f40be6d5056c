"""The one way to pick raters at random: by their ids, so that chunking makes no difference."""

import zlib
from typing import Any

import numpy as np

from recommender.arrays import Array

ALL_BITS = 2**64 - 1


def lot(number: Any, purpose: str) -> Any:
    """A fixed, evenly spread number from 0 to 1, for an int or for an array of uint64.

    The lots of different purposes are independent. The mixing is SplitMix64's.
    """
    mixed = (number * 0x9E3779B97F4A7C15 + zlib.crc32(purpose.encode())) & ALL_BITS
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & ALL_BITS
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & ALL_BITS
    return ((mixed ^ mixed >> 31) >> 11) / 2**53


def lots(ids: Array, purpose: str) -> Array:
    """A lot for each id, of whatever type."""
    if ids.dtype.kind not in "iu":
        ids = np.array([zlib.crc32(str(each).encode()) for each in ids.tolist()])
    return np.asarray(lot(ids.astype(np.uint64), purpose))
