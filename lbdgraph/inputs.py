"""Open what the user named: files, folders, standard input, and what is packed inside them."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from lbdgraph.errors import InputError
lazy from lbdgraph.workbook import sheets

STDIN = "-"
HEAD_LINES = 100  # a format must show itself within these
LONGEST_LINE = 32 << 20  # characters; a MySQL dump's lines have about a million
# Real files unpack to under 50 times their size.
MOST_EXPANSION, UNLIMITED_SIZE = 250, 64 << 20
_CHUNK = 1 << 18
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_CODECS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_BROKEN = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
    NotImplementedError,
)


class Input:
    """One stream of text, whose start can be looked at before it is read, by lines or by chunks."""

    def __init__(self, name: str, stream: IO[bytes], most: int, packed: bool = False) -> None:
        self.name = name
        self.packed = packed  # one of several in an archive, so perhaps not meant for us
        self.line = 0  # how many have been read
        self.forgiving = False  # set for a format whose own releases are not all UTF-8
        self.bad_bytes = 0
        # Bad bytes are kept as surrogates until their line is known.
        self._text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
        self._room = most
        self.start = self._read()
        self.head = io.StringIO(self.start).readlines()[:HEAD_LINES]
        self._chunks = chain([self.start], iter(self._read, ""))
        self._lines = chain.from_iterable(self._whole_lines())

    def read_lines(self, most: int) -> list[str]:
        lines = list(islice(self._lines, most))
        if not all(map(str.isascii, lines)):
            lines = io.StringIO(self._checked("".join(lines))).readlines()
        self.line += len(lines)
        return lines

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Without their line ends."""
        while lines := self.read_lines(16):
            yield from enumerate((line.rstrip("\n") for line in lines), self.line - len(lines) + 1)

    def chunks(self) -> Iterator[str]:
        for chunk in self._chunks:
            yield self._checked(chunk)
            self.line += chunk.count("\n")

    def _read(self) -> str:
        chunk = self._text.read(_CHUNK)
        self._room -= len(chunk)
        if self._room < 0:
            raise too_packed(self.name)
        return chunk

    def _whole_lines(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        count = 0
        for chunk in self._chunks:
            whole, end, rest = chunk.rpartition("\n")
            if end:
                lines = io.StringIO("".join([*unfinished, whole, end])).readlines()
                unfinished, count = [], count + len(lines)
                yield lines
            unfinished.append(rest)
            if len(unfinished) * _CHUNK > LONGEST_LINE:
                raise InputError(
                    self.name, f"it is over {LONGEST_LINE:,} characters long.", count + 1
                )
        yield list(filter(None, ["".join(unfinished)]))

    def _checked(self, text: str) -> str:
        try:
            text.encode()  # only a bad byte's surrogate fails, and this finds it fastest
        except UnicodeEncodeError as bad:
            if not self.forgiving:
                line = self.line + text.count("\n", 0, bad.start) + 1
                raise InputError(
                    self.name, "this is not UTF-8 text. Save it as UTF-8.", line
                ) from None
            text, count = _BAD_BYTE.subn("\ufffd", text)
            self.bad_bytes += count
        return text


def too_packed(name: str) -> InputError:
    return InputError(
        name,
        f"it unpacks to over {MOST_EXPANSION} times its size. If that is right, unpack it first.",
    )


def files_in(paths: Iterable[Path]) -> list[Path]:
    found = []
    for path in paths:
        if path.is_dir():
            inside = (file for file in sorted(path.rglob("*")) if file.is_file())
            found += [file for file in inside if not _hidden(file.relative_to(path))]
        elif path.exists() or str(path) == STDIN:
            found.append(path)
        else:
            raise InputError(str(path), "there is no such file.")
    return found


@contextmanager
def open_inputs(path: Path) -> Iterator[Iterator[Input]]:
    name = "standard input" if str(path) == STDIN else str(path)
    try:
        with _seekable(path) as stream:
            most = max(MOST_EXPANSION * stream.seek(0, io.SEEK_END), UNLIMITED_SIZE)
            stream.seek(0)
            yield _unpack(name, stream, most)
    except _BROKEN as error:
        if getattr(error, "errno", None) and not getattr(error, "filename", None) == str(path):
            raise  # not this file's fault: a full disk, say
        raise InputError(name, f"it cannot be read: {error}.") from error


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """An archive is read from its end, so a pipe goes to a file first."""
    with (
        open(sys.stdin.fileno(), "rb", closefd=False)
        if str(path) == STDIN
        else path.open("rb") as stream
    ):
        if stream.seekable():
            yield stream
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def _unpack(name: str, stream: Any, most: int, packed: bool = False) -> Iterator[Input]:
    magic = stream.peek(8)
    if codec := next((_CODECS[start] for start in _CODECS if magic.startswith(start)), None):
        stream = io.BufferedReader(codec(stream))
        magic = stream.peek(512)
    if packed or (not magic.startswith(b"PK\x03\x04") and magic[257:262] != b"ustar"):
        yield Input(name, stream, most, packed)
    elif magic.startswith(b"PK"):
        yield from _unzip(name, stream, most)
    else:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                if (most := most - member.size) < 0:
                    raise too_packed(name)
                if member.isfile() and not _hidden(Path(member.name)):
                    yield from _unpack(
                        f"{name}:{member.name}",
                        archive.extractfile(member),
                        most + member.size,
                        True,
                    )


def _unzip(name: str, stream: IO[bytes], most: int) -> Iterator[Input]:
    archive = zipfile.ZipFile(stream)
    members = [m for m in archive.infolist() if not m.is_dir() and not _hidden(Path(m.filename))]
    if sum(member.file_size for member in members) > most:
        raise too_packed(name)
    if any(member.flag_bits & 1 for member in members):
        raise InputError(name, "it is locked with a password. Unpack it first.")
    if "xl/workbook.xml" in archive.namelist():
        for title, text, several in sheets(name, stream):
            yield Input(f"{name}:{title}", text, most, several)
        return
    for member in members:
        for file in _unpack(
            f"{name}:{member.filename}", io.BufferedReader(archive.open(member)), most, True
        ):
            file.packed = len(members) > 1
            yield file


def _hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)
