"""Short lists that a user hands to a question: concepts, pairs of them, or cases."""

import csv
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lbdgraph.errors import InputError, LbdgraphError
from lbdgraph.inputs import open_inputs
from lbdgraph.options import File
from lbdgraph.results import Entry
from lbdgraph.spelling import column_key

Columns = Mapping[str, str]  # our name for each, and the headers that stand for it, likeliest first

CONCEPTS: Columns = {
    "concept": "id conceptid concept concepts source sources target targets symbol name"
}
PAIRS: Columns = {
    "subject": "subjectid subject a source from drug compound",
    "object": "objectid object b target to disease",
}
MOST_LINES = 1_000_000


def read_list(path: Path, required: Columns, optional: Columns | None = None) -> list[Entry]:
    """Under a header, wherever that stands. Without one, the first columns are those required."""
    try:
        with open_inputs(path) as inputs:
            lines = next(inputs).read_lines(MOST_LINES + 1)
        if len(lines) > MOST_LINES:
            raise InputError(str(path), f"a list has at most {MOST_LINES:,} lines.")
        found = _parse(str(path), lines, required, optional or {})
        if not found:
            raise InputError(str(path), "it lists nothing.")
    except InputError as error:
        raise LbdgraphError(f"{error.where}: {error.problem}") from error
    return found


def entries(
    listed: File | Iterable[Any] | None, required: Columns, optional: Columns | None = None
) -> list[Entry] | None:
    """From a file, or from Python's own texts or tuples."""
    if listed is None:
        return None
    if isinstance(listed, str | os.PathLike):
        return read_list(Path(listed), required, optional)
    rows = ([row] if isinstance(row, str) else row for row in listed)
    return [Entry(None, dict(zip(required, map(str, row), strict=True))) for row in rows]


def _parse(file: str, lines: list[str], required: Columns, optional: Columns) -> list[Entry]:
    filled = {n: line for n, line in enumerate(lines, 1) if line.strip(' \t\n,;|"')}
    header, separator, places = _layout(filled, required, optional)
    found = []
    for number, line in filled.items():
        if number <= header or line.startswith("#"):
            continue
        cells = _split(line, separator)
        row = {name: cells[place] if place < len(cells) else "" for name, place in places.items()}
        for name in required:
            if not row[name]:
                raise InputError(file, f"the {name} is missing.", number)
        found.append(Entry(f"{file}, line {number}", row))
    return found


def _layout(
    lines: dict[int, str], required: Columns, optional: Columns
) -> tuple[int, str, dict[str, int]]:
    """The header's line, the separator, and the place of each column."""
    for number, line in list(lines.items())[:100]:
        for separator in "\t,;|":
            keys = [column_key(cell) for cell in _split(line, separator)]
            places = {
                name: found[0]
                for name, headers in {**required, **optional}.items()
                if (found := [keys.index(key) for key in headers.split() if key in keys])
            }
            if required.keys() <= places.keys():
                return number, separator, places
    rows = [line for line in lines.values() if not line.startswith("#")]
    # One column is never split at a comma, which a name can hold.
    fitting = (s for s in "\t;|," if len(required) > 1 and all(s in row for row in rows))
    return 0, next(fitting, "\t"), {name: place for place, name in enumerate(required)}


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]
