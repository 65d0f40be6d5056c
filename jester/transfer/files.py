"""Opening what people bring: a file, or the one that matters in a zip."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

import webencodings

from jester.core.errors import TooLargeError, UserError
from jester.transfer.options import Options

MB = 2**20
MAX_SIZE = 4096 * MB
MAX_PACKING = 200  # times smaller than its contents, for zips that unpack to more than a few MB
READ_SIZE = 4 * MB
WORKBOOKS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
LITTER = re.compile(r"(^|/)(__MACOSX/|\.|readme|licen[cs]e|thumbs\.db)", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    name: str
    size: int
    stream: IO[bytes]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def refuse_over(self, limit: int) -> None:
        if self.size > limit:
            raise TooLargeError(f"{self.name} is over the limit of {limit // MB:,} MB.")

    def digest(self) -> str:
        self.stream.seek(0)
        return hashlib.file_digest(cast(io.BufferedReader, self.stream), "sha256").hexdigest()

    def text(self, encoding: str) -> Iterator[str]:
        """Pieces of its text, with every kind of line ending as \\n."""
        self.stream.seek(0)
        blocks = iter(partial(self.stream.read, READ_SIZE), b"")
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            for piece in webencodings.iter_decode(blocks, encoding or "utf-8", "strict")[0]:
                if "\0" in piece:
                    raise UnicodeError
                yield newlines.decode(piece)
            yield newlines.decode("", final=True)
        except LookupError:
            raise UserError(f"Unknown encoding {encoding}. Try windows-1252 or utf-16.") from None
        except UnicodeError:
            raise UserError(
                f"{self.name} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its "
                "encoding, such as --encoding windows-1252."
            ) from None


@contextmanager
def open_path(path: Path, limit: int = MAX_SIZE) -> Iterator[File]:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    with path.open("rb") as stream:
        file = File(path.name, path.stat().st_size, stream)
        file.refuse_over(limit)
        yield file


@contextmanager
def open_zip(
    file: File, limit: int = MAX_SIZE, max_packing: int = MAX_PACKING
) -> Iterator[zipfile.ZipFile]:
    """Python reads no more of a member than its stated size, so the stated sizes can be trusted."""
    try:
        with zipfile.ZipFile(file.stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > min(limit, max(20 * MB, max_packing * file.size)):
                raise TooLargeError(
                    f"{file.name} unpacks to {unpacked // MB:,} MB. The limit is {limit // MB:,} "
                    f"MB, and {max_packing} times its own size."
                )
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UserError(f"{file.name} needs a password. Unzip it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(f"{file.name} is damaged, or is not a zip file: {error}.") from None


def members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not (name.endswith("/") or LITTER.search(name))]


@contextmanager
def open_member(archive: zipfile.ZipFile, name: str) -> Iterator[File]:
    with archive.open(name) as stream:
        yield File(name, archive.getinfo(name).file_size, stream)


@contextmanager
def unzipped(file: File, options: Options, hint: str) -> Iterator[File]:
    """The file itself or, if it is a zip, its one member or the one whose name fits the hint."""
    if file.suffix != ".zip":
        yield file
        return
    with open_zip(file) as archive:
        name = choose_part(file.name, members(archive), options, hint)
        with open_member(archive, name) as member:
            if member.suffix == ".zip":
                raise UserError(f"{file.name} holds another zip. Unzip it first.")
            yield member


def choose_part(whole: str, names: Sequence[str], options: Options, hint: str) -> str:
    if not names:
        raise UserError(f"{whole} is empty.")
    if len(names) == 1:
        return names[0]
    if options.part:
        fitting = [name for name in names if options.part in (name, PurePosixPath(name).name)]
    else:
        fitting = [name for name in names if re.search(hint, PurePosixPath(name).name, re.I)]
    if len(fitting) != 1:
        raise UserError(f"{whole} holds {', '.join(names[:12])}. Choose one with --part NAME.")
    return fitting[0]
