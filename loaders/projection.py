"""Make the nodes and relationships in Neo4j show one set of facts instead of another.

Only the difference is written. Undo, and clearing an abandoned load, are this same step backwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.loaders.facts import Database, count, run_script
from lbdgraph.progress import Progress
from lbdgraph.semantic_types import GROUPS
from lbdgraph.store import Writer

TRANSACTION_ROWS = 20_000
NODES = ["concepts", "documents"]
RELATIONSHIPS = ["statements", "mentions", "co_occurrences"]


@dataclass(frozen=True)
class Step:
    query: str  # in cypher/ingest
    rows: str  # a table of its parameters


def plan(database: Database, old: str, new: str, interrupted: bool) -> list[Step]:
    """The writes that turn schema `old` into `new`.

    If an earlier writer was `interrupted` between the two, each row may be in either state.
    """
    for schema in (old, new):
        database.execute(f"USE {schema}")
        run_script(database, "shown")
    removals, additions = [], []
    for kind in RELATIONSHIPS + NODES:
        before, after = f"{old}.shown_{kind}", f"{new}.shown_{kind}"
        if count(database, before):
            database.execute(f"CREATE TABLE put_{kind} AS FROM {after} EXCEPT ALL FROM {before}")
        else:
            database.execute(f"CREATE VIEW put_{kind} AS FROM {after}")
        if kind in NODES:  # changed in place, which keeps their relationships and vectors
            stale = f"SELECT id FROM {before} EXCEPT SELECT id FROM {after}"
        else:
            stale = f"SELECT tail, type, head FROM (FROM {before} EXCEPT ALL FROM {after})"
            if interrupted:
                stale += f" UNION SELECT tail, type, head FROM put_{kind}"
        database.execute(f"CREATE TABLE delete_{kind} AS {stale}")
        query = "delete_statements" if kind == "co_occurrences" else f"delete_{kind}"
        removals.append(Step(query, f"delete_{kind}"))
        additions.append(Step(f"put_{kind}", f"put_{kind}"))
    return removals + additions[::-1]


def apply(database: Database, steps: list[Step], writer: Writer, progress: Progress) -> None:
    total = sum(count(database, step.rows) for step in steps)
    with progress("Writing to Neo4j", total) as advance:
        for step in steps:
            for rows in _transactions(database, step.rows):
                writer.submit(f"ingest/{step.query}", groups=GROUPS, **_parameters(rows))
                advance(len(rows))
        writer.wait()


def _transactions(database: Database, table: str) -> Iterator[pa.RecordBatch]:
    # Sorted, a transaction touches few nodes and few pages.
    order = "tail, type, head" if "tail" in database.sql(f"FROM {table}").columns else "id"
    yield from database.sql(f"FROM {table} ORDER BY {order}").to_arrow_reader(TRANSACTION_ROWS)


def _parameters(rows: pa.RecordBatch) -> dict[str, Any]:
    """Columns as lists. Each end is looked up once, and the rows refer to it by position."""
    parameters: dict[str, Any] = {"size": len(rows)}
    for name, column in zip(rows.schema.names, rows.columns):
        if name in ("tail", "head"):
            ends = pc.dictionary_encode(column)
            parameters[f"{name}s"] = ends.dictionary.to_pylist()
            parameters[name] = np.asarray(ends.indices).tolist()
        else:
            parameters[name] = [] if column.null_count == len(rows) else column.to_pylist()
    return parameters
