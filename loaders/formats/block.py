"""Some rows of a file, parsed a column at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Mask, Offsets
from lbdgraph.errors import InputError
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.spelling import FORMULA


class Block:
    """Claims wait here until every column is parsed, so that a bad row leaves none behind."""

    def __init__(self, names: Sequence[str], rows: pa.ListArray) -> None:
        self.problems: dict[int, str] = {}
        self.skips: dict[str, Mask] = {}
        self.claims: list[tuple[str, dict[str, Any]]] = []
        self._positions = {name: position for position, name in enumerate(names)}
        self._rows = rows

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def column(
        self, name: str, parse: Callable[[str], Any], kind: pa.DataType | None = None
    ) -> pa.Array:
        """The parsed cells: text unless `kind` says otherwise, and null without such a column."""
        kind = kind or pa.string()
        if name not in self:
            return pa.nulls(len(self._rows), kind)
        return self._parsed(pc.list_element(self._rows, self._positions[name]), parse, kind)

    def columns(
        self, names: Sequence[str], parse: Callable[..., Any], kind: pa.DataType
    ) -> pa.Array:
        """As `column`, for a value that takes several cells of a tab-separated row."""
        cells = (pc.list_element(self._rows, self._positions[name]) for name in names)
        joined = pc.binary_join_element_wise(*cells, "\t")
        return self._parsed(joined, lambda text: parse(*text.split("\t")), kind)

    def _parsed(self, column: pa.Array, parse: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
        cells = column.dictionary_encode()
        values, problems = [], {}
        for cell in cells.dictionary.to_pylist():  # cells repeat, so each is parsed once
            try:
                values.append(parse(_unquote(cell)))
            except ValueError as problem:
                problems[len(values)] = f"{problem}."
                values.append(None)
        if problems:
            codes = cells.indices.to_numpy()
            for row in np.flatnonzero(np.isin(codes, list(problems))):
                self.problems.setdefault(int(row), problems[codes[row]])
        return pa.array(values, kind).take(cells.indices)

    def reject(self, rows: pa.BooleanArray, problem: str) -> None:
        for row in pc.indices_nonzero(rows).to_pylist():
            self.problems.setdefault(row, problem)

    def skip(self, rows: pa.BooleanArray, reason: str) -> None:
        self.skips[reason] = rows.to_numpy(zero_copy_only=False)

    def claim(self, table: str, **columns: Any) -> None:
        """Where `concept` is a list, a row makes the claim of each concept in it."""
        self.claims.append((table, columns))

    def describe(self, concepts: pa.Array, **fields: Any) -> None:
        for field, values in fields.items():
            self.claim("descriptions", concept=concepts, field=field, value=values)


@contextmanager
def block_of(
    file: str, names: Sequence[str], rows: pa.ListArray, lines: Offsets, batch: BatchWriter
) -> Iterator[Block]:
    """A block whose good rows go to the batch at the end."""
    block = Block(names, rows)
    yield block
    good = np.ones(len(rows), bool)
    for row, problem in sorted(block.problems.items()):
        batch.reject(InputError(file, problem, int(lines[row])), "\t".join(rows[row].as_py()))
        good[row] = False
    for reason, skipped in block.skips.items():
        batch.skipped[reason] += int((good & skipped).sum())
        good &= ~skipped
    # The rows are counted as the first kind of claim that they are more than a part of.
    kinds = [
        kind
        for kind in ("predications", "mentions", "weights", "documents")
        if kind in dict(block.claims)
    ]
    batch.read[[*kinds, "concepts"][0]] += int(good.sum()) * bool(block.claims)
    for table, columns in block.claims:
        kept = np.flatnonzero(good)
        if isinstance(concepts := columns.get("concept"), pa.ListArray):
            concepts = concepts.take(kept)
            kept = kept[concepts.value_parent_indices()]
        columns = {n: c.take(kept) if isinstance(c, pa.Array) else c for n, c in columns.items()}
        if isinstance(concepts, pa.ListArray):
            columns["concept"] = concepts.flatten()
        batch.add(table, **columns)


def _unquote(cell: str) -> str:
    """Spreadsheets and R quote whole cells, even between tabs."""
    if cell[:1] == '"' and re.fullmatch(r'"(?:[^"]|"")*"', cell):
        cell = cell[1:-1].replace('""', '"')
    return cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell
