"""Open what the user named: files, folders, and what is inside gzip and zip files."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO

from lbdgraph.errors import InputError

HEAD_LINES = 100  # a format must show itself within these


class Input:
    """One stream of text, whose first lines can be looked at before it is read."""

    def __init__(self, name: str, stream: IO[bytes], packed: bool) -> None:
        self.name = name
        self.packed = packed  # one of several files in a zip, so perhaps not meant for us
        self.line = 0  # how many have been read
        # Bad bytes are kept as surrogates until their line is known.
        self._text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
        self.head = list(islice(self._text, HEAD_LINES))
        self._lines = chain(self.head, self._text)

    def read_lines(self, most: int) -> list[str]:
        lines = list(islice(self._lines, most))
        text = "".join(lines)
        if not text.isascii() and (bad := re.search("[\udc80-\udcff]", text)):
            line = self.line + text.count("\n", 0, bad.start()) + 1
            raise InputError(self.name, "this is not UTF-8 text. Save it as UTF-8.", line)
        self.line += len(lines)
        return lines


def files_in(paths: Iterable[Path]) -> list[Path]:
    found = []
    for path in paths:
        if path.is_dir():
            inside = (file for file in sorted(path.rglob("*")) if file.is_file())
            found += [file for file in inside if not _hidden(file.relative_to(path))]
        elif path.exists():
            found.append(path)
        else:
            raise InputError(str(path), "there is no such file.")
    return found


@contextmanager
def open_inputs(path: Path) -> Iterator[Iterator[Input]]:
    try:
        with path.open("rb") as stream:
            yield _unpack(str(path), stream)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(str(path), f"it cannot be read: {error}.") from error


def _unpack(name: str, stream: io.BufferedReader) -> Iterator[Input]:
    magic = stream.peek(4)[:4]
    if magic.startswith(b"\x1f\x8b"):
        yield Input(name, gzip.GzipFile(fileobj=stream), packed=False)  # type: ignore[arg-type]
    elif magic == b"PK\x03\x04":
        archive = zipfile.ZipFile(stream)
        members = [
            m for m in archive.infolist() if not m.is_dir() and not _hidden(Path(m.filename))
        ]
        for member in members:
            if member.flag_bits & 1:
                raise InputError(name, "it is locked with a password. Unpack it first.")
            yield Input(f"{name}:{member.filename}", archive.open(member), packed=len(members) > 1)
    else:
        yield Input(name, stream, packed=False)


def _hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)
