"""Opening what people bring: a file, packed or not."""

import gzip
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
from tempfile import TemporaryFile
from typing import IO, cast

import webencodings

from jester.core.errors import TooLargeError, UserError
from jester.transfer.reading.options import Options

MB = 2**20
MAX_SIZE = 4096 * MB
MAX_PACKING = 200  # times smaller than its contents, for zips that unpack to more than a few MB
READ_SIZE = 4 * MB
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
                "encoding with --encoding (such as --encoding windows-1252)."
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
            _refuse_a_bomb(
                file, sum(each.file_size for each in archive.infolist()), limit, max_packing
            )
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UserError(f"{file.name} needs a password. Unzip it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(f"{file.name} is damaged, or is not a zip file: {error}.") from None


def members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if not (name.endswith("/") or LITTER.search(name))]


def member(archive: zipfile.ZipFile, name: str) -> File:
    return File(name, archive.getinfo(name).file_size, archive.open(name))


@contextmanager
def unpacked(file: File, options: Options, hint: str) -> Iterator[File]:
    """The file itself, or what it holds: in a zip, the one member or the one that fits the hint."""
    if file.suffix == ".zip":
        with open_zip(file) as archive:
            yield member(archive, choose_part(file.name, members(archive), options, hint))
    elif file.suffix == ".gz":
        file.stream.seek(0)
        with gzip.open(file.stream) as packed, TemporaryFile() as copy:
            try:
                while block := packed.read(READ_SIZE):
                    _refuse_a_bomb(file, copy.tell() + copy.write(block), MAX_SIZE, MAX_PACKING)
            except (gzip.BadGzipFile, zlib.error, EOFError) as error:
                raise UserError(
                    f"{file.name} is damaged, or is not a gzip file: {error}."
                ) from None
            yield File(file.name[:-3], copy.tell(), copy)
    else:
        yield file


def _refuse_a_bomb(file: File, unpacked_size: int, limit: int, max_packing: int) -> None:
    if unpacked_size > min(limit, max(20 * MB, max_packing * file.size)):
        raise TooLargeError(
            f"{file.name} unpacks to over {limit // MB:,} MB, or {max_packing} times its own size."
        )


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
        raise UserError(f"{whole} holds {', '.join(names[:12])}. Choose one with --part.")
    return fitting[0]
