"""Saving without pickle: an .npz of plain arrays, with a JSON outline of how they nest."""

import dataclasses
import io
import json
from typing import Any, TypeVar, dataclass_transform

import numpy as np

from recommender.arrays import Array

FORMAT_VERSION = 2

# The only classes that a file can name. Their names and fields are the format.
# One whose fields have changed has a method `from_format_1`, which brings its parts up to date.
STORABLE: dict[str, type[Any]] = {}

T = TypeVar("T")


class UnreadableModelError(ValueError):
    pass


@dataclass_transform(frozen_default=True, eq_default=False)
def record(cls: type[T]) -> type[T]:
    """Make a frozen dataclass that can be stored."""
    STORABLE[cls.__name__] = cls
    return dataclasses.dataclass(frozen=True, eq=False)(cls)


def dumps(value: object) -> bytes:
    arrays: dict[str, Any] = {}
    outline = json.dumps({"format": FORMAT_VERSION, "value": _outline(value, arrays)})
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, outline=np.array(outline.encode()), **arrays)
    return file.getvalue()


def loads(data: bytes) -> Any:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as file:
            outline = json.loads(file["outline"].item())
            if outline["format"] > FORMAT_VERSION:
                raise ValueError(f"it is in format {outline['format']}, from a newer release")
            return _rebuild(outline["value"], dict(file), outline["format"])
    except Exception as error:  # zipfile, zlib, NumPy and JSON each report damage their own way
        raise UnreadableModelError(f"Not a readable model: {error}") from error


def _outline(value: Any, arrays: dict[str, Array]) -> Any:
    if isinstance(value, np.ndarray):
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, tuple):
        return {"tuple": [_outline(part, arrays) for part in value]}
    if isinstance(value, dict):
        return {"pairs": _outline(tuple(value.items()), arrays)}
    if isinstance(value, list):
        return [_outline(part, arrays) for part in value]
    if isinstance(value, np.generic):
        return value.item()
    if not dataclasses.is_dataclass(value):
        return value
    parts = _parts(value)
    return {
        "class": type(value).__name__,
        "parts": {name: _outline(part, arrays) for name, part in parts.items()},
    }


def _rebuild(outline: Any, arrays: dict[str, Array], version: int) -> Any:
    match outline:
        case {"array": name}:
            return arrays[name]
        case {"tuple": parts}:
            return tuple(_rebuild(part, arrays, version) for part in parts)
        case {"pairs": pairs}:
            return dict(_rebuild(pairs, arrays, version))
        case list():
            return [_rebuild(part, arrays, version) for part in outline]
        case {"class": name, "parts": outlines}:
            if name not in STORABLE:
                raise ValueError(
                    f"its class {name} is missing. Load the file that defines it first"
                )
            parts = {key: _rebuild(part, arrays, version) for key, part in outlines.items()}
            if version == 1 and hasattr(STORABLE[name], "from_format_1"):
                STORABLE[name].from_format_1(parts)
            return _assembled(STORABLE[name], parts)
    return outline


def copied(value: T) -> T:
    """A shallow copy, without anything that was worked out from its parts and cached."""
    return _assembled(type(value), _parts(value))


def _parts(value: Any) -> dict[str, Any]:
    if getattr(value, "stores_every_attribute", False):
        return dict(vars(value))
    fields = {field.name for field in dataclasses.fields(value)}
    return {name: part for name, part in vars(value).items() if name in fields or name[-1] == "_"}


def _assembled(cls: type[T], parts: dict[str, Any]) -> T:
    """Without checking options: today's bounds must not shut out what was stored before them."""
    value, fields = object.__new__(cls), dataclasses.fields(cls)  # type: ignore[arg-type]
    vars(value).update(
        {field.name: getattr(cls, field.name) for field in fields if field.name not in parts}
    )
    vars(value).update(parts)
    return value
