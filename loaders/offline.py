"""Write a first, large load through Neo4j's offline importer, which is far faster than Bolt."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lbdgraph.loaders import shown
from lbdgraph.server import LocalServer
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.store import Batch
from lbdgraph.store.state import FORMAT, IMPORTING

FEWEST_ROWS = 400_000  # below this, restarting the server costs more than it saves
_HEADERS = {
    ":ID": ":ID",
    "labels": ":LABEL",
    "tail": ":START_ID",
    "type": ":TYPE",
    "head": ":END_ID",
}
_TYPES = {"string": "string", "large_string": "string", "bool": "boolean", "double": "double"}
_UNWRITABLE = r"[\x00\n\r\x1f]"
_OPTIONS = [
    "--id-type=actual",  # nodes come numbered, which spares it a map of their ids
    "--array-delimiter=U+001F",
    "--skip-bad-relationships=false",
    "--bad-tolerance=0",
    "--normalize-types=false",
]


def is_worthwhile(evidence: Evidence) -> bool:
    """A mention counts twice, for the co-occurrences that it makes."""
    nodes = len(evidence.concepts) + np.count_nonzero(~evidence.documents["alone"].to_numpy())
    return nodes + evidence.predications.shape[1] + 2 * evidence.mentions.shape[1] >= FEWEST_ROWS


@contextmanager
def imported(
    evidence: Evidence, server: LocalServer, batches: Sequence[Batch], changes: int
) -> Iterator[Path | None]:
    """A store that shows the evidence, with the batches marked as unfinished.

    None if some text has a character that the importer's files cannot hold.
    """
    server.scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=server.scratch) as scratch:
        home, arguments = Path(scratch), []
        for number, (option, table) in enumerate(_tables(evidence, batches, changes)):
            if not _write(table, home / f"{number}.csv"):
                yield None
                return
            arguments.append(f"{option}{number}.csv")
        yield server.import_offline(home, [*_OPTIONS, *arguments])


def _tables(
    evidence: Evidence, batches: Sequence[Batch], changes: int
) -> Iterator[tuple[str, pa.Table]]:
    """Concepts keep their numbers as nodes, and the others follow."""
    everything, size = evidence.among(None), len(evidence.concepts)
    real = ~evidence.documents["alone"].to_numpy()
    nodes, first_batch = size + np.cumsum(real) - 1, size + int(real.sum())

    def numbered(table: pa.Table, first: int) -> pa.Table:
        return table.append_column(":ID", pa.array(first + np.arange(len(table))))

    yield "--nodes=Concept=", numbered(shown.concepts(evidence), 0)
    for table in shown.documents(evidence, everything):
        yield "--nodes=Document=", numbered(table, size)
        size += len(table)
    rows = [asdict(batch) | {"state": IMPORTING, "number": n} for n, batch in enumerate(batches, 1)]
    yield "--nodes=Batch=", numbered(pa.Table.from_pylist(rows), first_batch)
    stores = [
        {"name": "lbdgraph", "format": FORMAT, "changes": changes + 1},
        {"name": "lbdgraph-lock"},
    ]
    yield "--nodes=Store=", numbered(pa.Table.from_pylist(stores), first_batch + len(rows))
    for table in shown.statements(evidence, np.arange(evidence.predications.shape[1])):
        yield "--relationships=", table
    for table in shown.mentions(evidence, everything):
        yield "--relationships=", table.set_column(0, "tail", pa.array(nodes[table["tail"]]))
    yield "--relationships=", shown.co_occurrences(evidence, everything)


def _write(table: pa.Table, path: Path) -> bool:
    """With the importer's header, which gives each column's type."""
    cells = {}
    for name, column in zip(table.column_names, table.columns):
        if column.null_count == len(table) and name not in _HEADERS:
            continue
        is_list = isinstance(column.type, pa.ListType | pa.LargeListType)
        items = pc.list_flatten(column) if is_list else column
        kind = _TYPES.get(str(items.type), "long")
        if kind == "string" and pc.any(pc.match_substring_regex(items, _UNWRITABLE)).as_py():
            return False
        if is_list:
            texts = column.cast(pa.large_list(pa.large_string()))
            column = pc.binary_join(texts, pa.scalar("\x1f", pa.large_string()))
        if kind == "double":
            column = pc.replace_substring(column, "nan", "NaN")
        cells[_HEADERS.get(name, f"{name}:{kind}{'[]' * is_list}")] = column
    csv.write_csv(pa.table(cells), path)
    return True
