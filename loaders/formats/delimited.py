"""Delimited text: find its header, and split its rows."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Offsets, ahead
from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats.block import Block, block_of
from lbdgraph.spelling import column_key

BLOCK_LINES = 200_000


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # as `column_key` spells them


def possible_headers(file: Input) -> Iterator[Header]:
    """Each early line, split each likely way: a title or notes may stand above the header."""
    for number, line in enumerate(file.head, 1):
        for separator in "\t,;|":
            if separator in line:
                names = [column_key(cell) for cell in header_cells(line, separator)]
                yield Header(number, separator, names)


def header_cells(line: str, separator: str) -> list[str]:
    if separator == "\t":
        return line.split("\t")
    return next(csv.reader([line[:50_000]], delimiter=separator))


def blocks(
    file: Input, header: Header, names: Sequence[str], batch: BatchWriter
) -> Iterator[Block]:
    """The rows under the header, with `names` for their columns."""
    file.read_lines(header.line)
    width = max(column for column, name in enumerate(header.names, 1) if name)
    parts = iter(lambda: file.read_lines(BLOCK_LINES), [])
    for rows, numbers in ahead(_split(file, lines, header.separator) for lines in parts):
        first = pc.list_element(rows, 0).dictionary_encode()
        odd = [
            not cell.strip(' "') or cell[0] == "#" or column_key(cell) == header.names[0]
            for cell in first.dictionary.to_pylist()
        ]
        kept = ~np.array(odd)[first.indices] & (rows.value_lengths().to_numpy() == len(names))
        for row in np.flatnonzero(~kept):
            cells = rows[row].as_py()
            if _is_filler(cells, header):
                continue
            kept[row] = len(cells) >= width and not "".join(cells[len(names) :]).strip()
            if not kept[row]:
                first_row = f"header on line {header.line}" if header.line else "first row"
                problem = f"it has {len(cells)} fields, and the {first_row} has {width}."
                batch.reject(InputError(file.name, problem, int(numbers[row])), "\t".join(cells))
        with block_of(file.name, names, rows.filter(kept), numbers[kept], batch) as block:
            yield block


def _split(file: Input, lines: list[str], separator: str) -> tuple[pa.ListArray, Offsets]:
    """The cells of each row, and its line."""
    before = file.line - len(lines)
    text = pa.array(lines, pa.string())
    # Tabs need no quoting, and in most tab-separated files a quotation mark is just text.
    if separator == "\t" or not pc.any(pc.match_substring(text, '"')).as_py():
        return pc.split_pattern(pc.ascii_rtrim(text, "\n"), separator), before + 1 + np.arange(
            len(lines)
        )
    more = chain.from_iterable(
        iter(lambda: file.read_lines(1), [])
    )  # a cell may run past the block
    reader = csv.reader(chain(lines, more), delimiter=separator, skipinitialspace=True, strict=True)
    rows, numbers = [], []
    while reader.line_num < len(lines):
        numbers.append(before + reader.line_num + 1)
        try:
            rows.append(tuple(next(reader)) or ("",))
        except csv.Error as error:
            raise InputError(file.name, f"its quoting is broken ({error}).", numbers[-1]) from None
    return pa.array(rows, pa.list_(pa.string())), np.array(numbers)


def _is_filler(cells: list[str], header: Header) -> bool:
    """An empty row, a comment, or the header again, as in files that were joined end to end."""
    return (
        not "".join(cells).strip(' "')
        or (cells[0].startswith("#") and not any(cells[1:]))
        or [column_key(cell) for cell in cells] == header.names
    )
