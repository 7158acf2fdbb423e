"""What a batch claims, as Parquet tables. This is the stored format: all else is derived from it.

A table or column may be added freely, since an older batch simply lacks it. To change the meaning
of one, raise `FORMAT` in the store and migrate.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lbdgraph.errors import InputError
from lbdgraph.spelling import NEGATED, SYMMETRIC

_TEXT, _YEAR = pa.string(), pa.int16()
_EVIDENCE = {"document": _TEXT, "year": _YEAR, "sentence": _TEXT}
SCHEMAS = {
    # A field is id, name, label (a name given in passing), symbol, synonym, type, species,
    # same_as, or xref (the same, unless another concept has that xref too).
    "descriptions": pa.schema({"concept": _TEXT, "field": _TEXT, "value": _TEXT}),
    "documents": pa.schema(
        {"document": _TEXT, "year": _YEAR, "title": _TEXT, "retracted": pa.bool_()}
    ),
    "mentions": pa.schema({"concept": _TEXT, **_EVIDENCE}),
    "predications": pa.schema(
        {"subject": _TEXT, "predicate": _TEXT, "object": _TEXT, **_EVIDENCE}
        | {"system": _TEXT, "species": _TEXT, "score": pa.float64()}
    ),
    "symmetric_predicates": pa.schema({"predicate": _TEXT}),
    "weights": pa.schema(
        {"subject": _TEXT, "object": _TEXT, "metric": _TEXT, "year": _YEAR}
        | {"by_year": pa.list_(pa.float64())}
    ),
}
PART_BYTES = 32 << 20  # before compression; one part is one transaction


class BatchWriter:
    """Collects what readers find into Parquet parts, in bounded memory."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rows_read = 0
        self.claims: Counter[str] = Counter()
        self._waiting: defaultdict[str, list[pa.Table]] = defaultdict(list)
        self._predicates: set[str] = set()
        self._parts = 0

    def add(self, table: str, **columns: Any) -> None:
        """Add rows. A column is a sequence, one string for all rows, or None."""
        schema = SCHEMAS[table]
        size = next(len(c) for c in columns.values() if c is not None and not isinstance(c, str))
        arrays = [_column(columns.get(field.name), field.type, size) for field in schema]
        rows = pa.table(arrays, schema=schema)
        if table == "descriptions":
            rows = rows.drop_null().group_by(schema.names, use_threads=False).aggregate([])
            if columns["field"] in ("synonym", "type", "same_as"):
                rows = _split(rows, "value").drop_null()
        elif "document" in schema.names:
            rows = _split(rows, "document")
        if len(rows) == 0:
            return
        if table == "predications":
            self._predicates.update(rows["predicate"].unique().to_pylist())
        self.claims[table] += len(rows)
        self._waiting[table].append(rows)
        if sum(part.nbytes for part in self._waiting[table]) > PART_BYTES:
            self._flush(table)

    def reject(self, error: InputError, row: str) -> None:
        raise error

    def close(self, symmetric: Iterable[str]) -> str:
        """Write what is left, and return the batch's checksum."""
        # Recorded, not looked up later, so that a longer table cannot change a stored graph.
        known = SYMMETRIC & {name.removeprefix(NEGATED) for name in self._predicates}
        self.add("symmetric_predicates", predicate=sorted(known | set(symmetric)))
        for table in sorted(self._waiting):
            self._flush(table)
        return checksum(self.folder)

    def _flush(self, table: str) -> None:
        self._parts += 1
        path = self.folder / f"{table}-{self._parts:06}.parquet"
        pq.write_table(pa.concat_tables(self._waiting.pop(table)), path, compression="zstd")


def checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for part in sorted(folder.iterdir()):
        digest.update(part.read_bytes())
    return digest.hexdigest()


def _column(values: Any, kind: pa.DataType, size: int) -> pa.Array:
    if values is None or isinstance(values, str):
        return pa.repeat(pa.scalar(values, kind), size)
    return values.cast(kind) if isinstance(values, pa.Array) else pa.array(values, kind)


def _split(rows: pa.Table, column: str) -> pa.Table:
    """A row with several values in the column, joined by a bar, becomes a row for each."""
    if not pc.any(pc.match_substring(rows[column], "|")).as_py():
        return rows
    lists = pc.split_pattern(rows[column].fill_null(""), "|")
    values = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    values = pc.if_else(pc.equal(values, ""), None, values)
    rows = rows.take(pc.list_parent_indices(lists))
    return rows.set_column(rows.schema.get_field_index(column), column, values)
