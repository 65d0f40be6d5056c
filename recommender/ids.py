"""Raters' and items' ids, which must never be merged or missed in silence."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from recommender.arrays import Array

EXACT_IN_A_FLOAT = 2**53


def plain_ids(ids: Any, what: str) -> Array:
    """Numbers or text, which can be saved without pickle. Any other id becomes its text."""
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise ValueError(f"{what} must be a list of ids, not {ids!r}")
    array = np.asarray(ids) if hasattr(ids, "dtype") else np.fromiter(ids, dtype=object)
    if array.ndim != 1:
        raise ValueError(f"{what} must be one column, not of shape {array.shape}")
    if array.dtype == object:
        array = _of_one_kind(array.tolist(), what)
    if array.dtype.kind in "fmM" and np.isnan(array).any():
        raise ValueError(f"{what} has missing ids")
    if array.dtype.kind == "f" and (abs(array) >= EXACT_IN_A_FLOAT).any():
        raise ValueError(f"{what} has ids too large for floats to tell apart: read them as text")
    return array


def _of_one_kind(ids: list[Any], what: str) -> Array:
    kinds = set(map(type, ids))
    is_number = {issubclass(kind, Real) for kind in kinds}
    if any(kind.__name__ in ("NoneType", "NAType", "NaTType") for kind in kinds):
        raise ValueError(f"{what} has missing ids")
    if len(is_number) > 1:
        raise ValueError(f"{what} mixes text with numbers, or has missing ids")
    array = np.array(ids) if is_number == {True} else None
    is_whole = all(issubclass(kind, Integral) for kind in kinds)
    if array is None or array.dtype == object or (is_whole and array.dtype.kind == "f"):
        return np.array(list(map(str, ids)))
    return array


def check_same_kind(ids: Array, known: Array, what: str) -> None:
    if len(ids) and len(known) and (ids.dtype.kind in "US") != (known.dtype.kind in "US"):
        raise ValueError(
            f"{what} has ids such as {ids[0].item()!r}, where those known are such as "
            f"{known[0].item()!r}: make both text, or both numbers"
        )


def places_of(wanted: Any, known: Array, what: str) -> Array:
    """Where each of the wanted ids is among the known."""
    ids = plain_ids(wanted, what)
    check_same_kind(ids, known, what)
    place_of = {each: place for place, each in enumerate(known.tolist())}
    try:
        return np.array([place_of[each] for each in ids.tolist()], dtype=int)
    except KeyError as error:
        raise ValueError(f"{what} has the unknown id {error}") from None
