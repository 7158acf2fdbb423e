"""The sheets of an xlsx file as tab-separated text, with a line for each row."""

import tempfile
import warnings
from collections.abc import Iterator
from typing import IO, Any

import openpyxl

from lbdgraph.errors import InputError


def sheets(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes], bool]]:
    """Each sheet's title and text, and whether there are others."""
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        book = _guarded(name, openpyxl.load_workbook, stream, read_only=True, data_only=True)
        for sheet in book.worksheets:
            with tempfile.TemporaryFile() as text:
                _guarded(name, _write, sheet, text)
                if text.tell():
                    text.seek(0)
                    yield sheet.title, text, len(book.worksheets) > 1


def _write(sheet: Any, text: IO[bytes]) -> None:
    sheet.reset_dimensions()  # what a sheet says of its own size is often wrong
    width = 0
    for row in sheet.iter_rows(values_only=True):
        cells = ["" if value is None else " ".join(str(value).split()) for value in row]
        width = max(width, len(cells))
        text.write(("\t".join(cells + [""] * (width - len(cells))) + "\n").encode(errors="replace"))


def _guarded(name: str, call: Any, *arguments: Any, **options: Any) -> Any:
    try:
        return call(*arguments, **options)
    except OSError:
        raise
    except Exception as error:  # openpyxl lets out whatever a damaged file makes it meet
        raise InputError(name, f"it is a damaged workbook ({error}).") from error
