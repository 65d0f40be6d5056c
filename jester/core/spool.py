import os
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO


class Spool:
    """Blocks of bytes, filed by key on disk, so that big jobs need little memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)

    def add(self, key: Hashable, block: bytes) -> None:
        self._places[key].append((len(block), self._file.tell()))
        self._file.write(block)
        self._file.flush()

    def read(self, key: Hashable) -> bytes:
        """Everything added under the key, joined."""
        return b"".join(os.pread(self._file.fileno(), *place) for place in self._places[key])


@contextmanager
def spool() -> Iterator[Spool]:
    with TemporaryFile() as file:  # it has no name, so even a killed process leaves nothing
        yield Spool(file)
