"""What a batch claims, as Parquet tables. This is the stored format: all else is derived from it.

A table or column may be added freely, since an older batch simply lacks it. To change the meaning
of one, raise `FORMAT` in the store and migrate.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lbdgraph.errors import InputError
from lbdgraph.spelling import NEGATED, SYMMETRIC

_TEXT, _YEAR = pa.string(), pa.int16()
# A sentence comes as its text, or as an id within its document for `sentences` to fill in.
_EVIDENCE = {"document": _TEXT, "year": _YEAR, "sentence": _TEXT, "sentence_id": _TEXT}
# PubMed's records are numbered within their batch. A document's last record replaces its others.
_RECORD = {"record": pa.int32()}
SCHEMAS = {
    # A field is id (which makes the concept exist), name, label (a name given in passing), symbol,
    # synonym, type, species, tree, generic, same_as, or xref (the same, unless another has it too).
    "descriptions": pa.schema({"concept": _TEXT, "field": _TEXT, "value": _TEXT}),
    "documents": pa.schema(
        {"document": _TEXT, "year": _YEAR, "title": _TEXT, "retracted": pa.bool_()}
        | {"publication_type": _TEXT, "annotated": pa.bool_(), **_RECORD}
    ),
    "mentions": pa.schema({"concept": _TEXT, **_EVIDENCE, "text": _TEXT, **_RECORD}),
    "predications": pa.schema(
        {"subject": _TEXT, "predicate": _TEXT, "object": _TEXT, **_EVIDENCE}
        | {"system": _TEXT, "species": _TEXT, "score": pa.float64()}
    ),
    "sentences": pa.schema({"document": _TEXT, "sentence_id": _TEXT, "sentence": _TEXT}),
    "symmetric_predicates": pa.schema({"predicate": _TEXT}),
    "weights": pa.schema(
        {"subject": _TEXT, "object": _TEXT, "metric": _TEXT, "year": _YEAR}
        | {"by_year": pa.list_(pa.float64())}
    ),
}
PART_BYTES = 32 << 20  # before compression; one part is one transaction
_LOOSE_ROWS = 50_000
_LISTS = ("synonym", "type", "same_as", "tree")

Reject = Callable[[InputError, str], None]


class BatchWriter:
    """Collects what readers find into Parquet parts, in bounded memory."""

    def __init__(self, folder: Path, reject: Reject | None = None) -> None:
        self.folder = folder
        self.claims: Counter[str] = Counter()
        self.read: Counter[str] = Counter()  # as the files count them
        self.skipped: Counter[str] = Counter()  # by reason
        self.records = 0
        self._reject = reject
        self._waiting: defaultdict[str, list[pa.Table]] = defaultdict(list)
        self._loose: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        self._described: set[tuple[str, str, str]] = set()
        self._predicates: set[str] = set()
        self._parts = 0

    def add(self, table: str, **columns: Any) -> None:
        """Add rows. A column is a sequence, one string for all rows, or None."""
        schema = SCHEMAS[table]
        size = next(len(c) for c in columns.values() if c is not None and not isinstance(c, str))
        if table == "descriptions" and getattr(columns["value"], "null_count", 0) == size:
            return
        rows = pa.table([_column(columns.get(f.name), f.type, size) for f in schema], schema=schema)
        if table in ("descriptions", "symmetric_predicates"):
            rows = rows.drop_null().group_by(schema.names, use_threads=False).aggregate([])
            if columns.get("field") in _LISTS:
                rows = _split(rows, "value").drop_null()
        self._append(table, rows)

    def row(self, table: str, **values: Any) -> None:
        loose = self._loose[table]
        loose.append(values)
        if len(loose) == _LOOSE_ROWS:
            self._gather(table)

    def describe(self, concept: str, **fields: str | list[str] | None) -> None:
        for field, values in fields.items():
            for value in [values] if isinstance(values, str) else values or ():
                if (concept, field, value) not in self._described:
                    self._described.add((concept, field, value))
                    self.row("descriptions", concept=concept, field=field, value=value)

    def reject(self, error: InputError, row: str) -> None:
        if self._reject is None:
            raise error
        self._reject(error, row)
        self.skipped["malformed rows"] += 1

    def close(self, symmetric: Iterable[str]) -> str:
        """Write what is left, and return the batch's checksum."""
        for table in sorted(self._loose):
            self._gather(table)
        # Recorded, not looked up later, so that a longer table cannot change a stored graph.
        known = SYMMETRIC & {name.removeprefix(NEGATED) for name in self._predicates}
        self.add("symmetric_predicates", predicate=sorted(known | set(symmetric)))
        for table in sorted(self._waiting):
            self._flush(table)
        return checksum(self.folder)

    def _gather(self, table: str) -> None:
        if len(self._described) > 20 * _LOOSE_ROWS:
            self._described.clear()
        self._append(
            table,
            pa.Table.from_struct_array(pa.array(self._loose.pop(table), pa.struct(SCHEMAS[table]))),
        )

    def _append(self, table: str, rows: pa.Table) -> None:
        if "document" in rows.schema.names:
            rows = _split(rows, "document")
        if len(rows) == 0:
            return
        if table == "predications":
            self._predicates.update(rows["predicate"].unique().to_pylist())
        self.claims[table] += len(rows)
        self._waiting[table].append(rows)
        if sum(part.nbytes for part in self._waiting[table]) > PART_BYTES:
            self._flush(table)

    def _flush(self, table: str) -> None:
        self._parts += 1
        path = self.folder / f"{table}-{self._parts:06}.parquet"
        pq.write_table(pa.concat_tables(self._waiting.pop(table)), path, compression="zstd")


def checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for part in sorted(folder.iterdir()):
        digest.update(part.read_bytes())
    return digest.hexdigest()


def are_alike(one: Path, other: Path) -> bool:
    """Whether two folders hold the same claims. Their bytes change with pyarrow's version."""
    ones, others = (sorted(folder.iterdir()) for folder in (one, other))
    return [part.name for part in ones] == [part.name for part in others] and all(
        mine.metadata.num_rows == theirs.metadata.num_rows and mine.read() == theirs.read()
        for mine, theirs in zip(map(pq.ParquetFile, ones), map(pq.ParquetFile, others))
    )


def _column(values: Any, kind: pa.DataType, size: int) -> pa.Array:
    if values is None or isinstance(values, str):
        return pa.repeat(pa.scalar(values, kind), size)
    return (
        values.cast(kind)
        if isinstance(values, pa.Array | pa.ChunkedArray)
        else pa.array(values, kind)
    )


def _split(rows: pa.Table, column: str) -> pa.Table:
    """A row with several values in the column, joined by a bar, becomes a row for each."""
    if not pc.any(pc.match_substring(rows[column], "|")).as_py():
        return rows
    lists = pc.split_pattern(rows[column].fill_null(""), "|")
    values = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    values = pc.if_else(pc.equal(values, ""), None, values)
    rows = rows.take(pc.list_parent_indices(lists))
    return rows.set_column(rows.schema.get_field_index(column), column, values)
