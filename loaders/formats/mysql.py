"""Rows as MySQL exports them: CSV with backslash escapes, or the INSERT statements of a dump."""

import io
import re
from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyarrow import csv

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter

BLOCK_LINES, BLOCK_SIZE = 200_000, 32 << 20
_STRING = r"'(?:[^'\\]++|\\.)*+'"
_TUPLE = re.compile(rf"\s*\(((?:[^'()]++|{_STRING})*+)\)\s*[,;]")
_INSERT = re.compile(r"INSERT (?:IGNORE )?INTO `?(\w+)`?\s*(?:\(([^)]*)\)\s*)?VALUES", re.I)
_ESCAPE = re.compile(r"\\(.)", re.S)


def csv_rows(
    file: Input, names: Sequence[str], separator: str, batch: BatchWriter
) -> Iterator[pa.Table]:
    while lines := file.read_lines(BLOCK_LINES):
        while lines[-1].endswith("\\\n") and (more := file.read_lines(1)):
            lines += more
        numbers: Sequence[int] = range(file.line - len(lines) + 1, file.line + 1)
        text = "".join(lines)
        if "\\\n" in text:  # a line end within a value
            numbers = [n for n, before in zip(numbers, ["", *lines]) if not before.endswith("\\\n")]
            text = text.replace("\\\n", " ")
        for null in ('"\\N"', "\\N"):
            text = text.replace(separator + null, separator)
        yield _table(file, text, separator + '"', names, numbers, batch)


def dump_rows(file: Input, batch: BatchWriter) -> Iterator[tuple[str, pa.Table]]:
    """Each table's name with some of its rows."""
    columns: dict[str, list[str]] = {}
    table, names, inserting = "", list[str](), False
    rows: list[str] = []
    numbers: list[int] = []
    size = 0
    for number, line in file.numbered_lines():
        created, insert = (
            re.match(r"CREATE TABLE (?:IF NOT EXISTS )?`?(\w+)", line),
            _INSERT.match(line),
        )
        if rows and (created or size > BLOCK_SIZE or (insert and insert[1].upper() != table)):
            yield table, _table(file, "\n".join(rows), ",'", names, numbers, batch)
            rows, numbers, size = [], [], 0
        if created:
            names = columns[created[1].upper()] = []
        elif insert:
            table, inserting = insert[1].upper(), True
            names = re.findall(r"\w+", (insert[2] or "").upper()) or columns.get(table, [])
            if not names:
                raise InputError(
                    file.name, f"no CREATE TABLE gives the columns of {table}.", number
                )
        elif not inserting and (column := re.match(r"\s+`(\w+)` ", line)):
            names.append(column[1].upper())
        if inserting:
            values = line[insert.end() if insert else 0 :]
            found, rest = _tuples(values)
            if rest:
                batch.reject(
                    InputError(file.name, "its INSERT statement is broken or cut short.", number),
                    rest,
                )
            rows, size, inserting = (
                rows + found,
                size + len(values),
                not rest and not values.rstrip().endswith(";"),
            )
            numbers += [number] * len(found)
    if inserting:
        raise InputError(file.name, "it ends in the middle of an INSERT statement.", file.line)
    if rows:
        yield table, _table(file, "\n".join(rows), ",'", names, numbers, batch)


def _tuples(values: str) -> tuple[list[str], str]:
    """What is in each bracket, and anything after the last."""
    values = _ESCAPE.sub(lambda escape: " " if escape[1] in "0nrtZ" else escape[0], values)
    found, at = [], 0
    while row := _TUPLE.match(values, at):
        found.append(row[1])
        at = row.end()
    return found, values[at:].strip()


def _table(
    file: Input,
    text: str,
    marks: str,
    names: Sequence[str],
    numbers: Sequence[int],
    batch: BatchWriter,
) -> pa.Table:
    """`marks` are the separator and the quote. Row i of the text is on line numbers[i]."""
    bad: list[csv.InvalidRow] = []

    def note(row: csv.InvalidRow) -> str:
        bad.append(row)
        return "skip"

    data = text.encode() + b"\n"
    try:
        table = csv.read_csv(
            io.BytesIO(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(
                delimiter=marks[0],
                quote_char=marks[1],
                escape_char="\\",
                ignore_empty_lines=False,
                invalid_row_handler=note,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=["", "NULL"],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
    except pa.ArrowInvalid as error:
        raise InputError(
            file.name, f"the rows from here on cannot be parsed: {error}.", numbers[0]
        ) from None
    for row in bad:
        if row.text.strip(" \n" + marks):
            problem = f"it has {row.actual_columns} fields, not {len(names)}, or broken quoting."
            batch.reject(
                InputError(file.name, problem, numbers[min(row.number, len(numbers)) - 1]), row.text
            )
    return table.filter(table[0].is_valid()).combine_chunks()  # an empty row has no id
