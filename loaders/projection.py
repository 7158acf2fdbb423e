"""Make the nodes and relationships in Neo4j show one set of facts instead of another.

Only what may differ is written. Undo, and clearing an abandoned load, are this same step backwards.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import distinct, order_by, run_starts
from lbdgraph.loaders import shown
from lbdgraph.loaders.affected import Side, lacking, sides
from lbdgraph.loaders.difference import Difference
from lbdgraph.progress import Progress
from lbdgraph.semantic_types import GROUPS
from lbdgraph.spelling import CO_OCCURS
from lbdgraph.store import Writer

TRANSACTION_ROWS, _TRANSACTION_EVIDENCE = 20_000, 300_000
_ENDS = ["tail", "head"]


class Step(NamedTuple):
    query: str  # in cypher/ingest
    rows: pa.Table
    relationship: str = ""  # the type that the query is written for


def apply(change: Difference, interrupted: bool, writer: Writer, progress: Progress) -> None:
    """If an earlier writer was `interrupted` in this change, each row may be in either state."""
    old, new = sides(change)
    total = len(new.rows) + np.count_nonzero(new.touched[new.evidence.mentions[1]]) + len(new.pairs)
    with progress("Writing to Neo4j", int(total)) as advance:
        for query, table, relationship in _steps(old, new, interrupted):
            for some, size in _transactions(table):
                writer.submit(
                    f"ingest/{query}", relationship=relationship, groups=GROUPS, **_parameters(some)
                )
                advance(size * ("head" in table.column_names and query.startswith("put")))
        writer.wait()


def _transactions(table: pa.Table) -> Iterator[tuple[pa.RecordBatch, int]]:
    """Each with its evidence, since one statement of two hubs can list a million documents."""
    for rows in table.to_batches(TRANSACTION_ROWS):
        sizes = np.ones(len(rows), np.int64)
        if "documents" in rows.column_names:
            sizes = np.asarray(rows["documents"].value_lengths().fill_null(1))
        starts = np.flatnonzero(run_starts(np.cumsum(sizes) // _TRANSACTION_EVIDENCE))
        for start, end in pairwise([*starts.tolist(), len(rows)]):
            yield rows[start:end], int(sizes[start:end].sum())


def _steps(old: Side, new: Side, interrupted: bool) -> Iterator[Step]:
    """Relationships are deleted and made again. Nodes change in place, and keep their vectors."""
    for side in (old, new)[: 1 + interrupted]:
        yield from _deletions(side)
    before, after = old.evidence, new.evidence
    concepts = shown.concepts(after)
    yield Step("delete_concepts", lacking(before.concepts.select(["id"]), concepts.select(["id"])))
    was, stays = (
        documents.select(["id"]).filter(touched & ~documents["alone"].to_numpy())
        for documents, touched in ((before.documents, old.touched), (after.documents, new.touched))
    )
    yield Step("delete_documents", lacking(was, stays))
    yield Step("put_concepts", lacking(concepts, shown.concepts(before)))
    for table in shown.documents(after, new.touched):
        yield Step("put_documents", table)
    for table in shown.statements(after, new.rows):
        yield Step("put_statements", shown.named(after, table))
    for table in shown.mentions(after, new.touched):
        yield Step("put_mentions", shown.named(after, table, "documents"))
    yield Step("put_co_occurrences", new.pairs)


def _deletions(side: Side) -> Iterator[Step]:
    evidence = side.evidence
    stated = evidence.predications[:3].take(side.rows, axis=1)
    tails, types, heads = stated.take(_first_of_each(*stated), axis=1)
    ends = shown.named(evidence, pa.table([tails, heads], _ENDS))
    for number in distinct(types):
        yield Step("delete_statements", ends.filter(types == number), evidence.predicates[number])
    yield Step("delete_statements", side.pairs.select(_ENDS), CO_OCCURS)
    for table in shown.mentions(evidence, side.touched):
        yield Step("delete_mentions", shown.named(evidence, table.select(_ENDS), "documents"))


def _first_of_each(*columns: np.ndarray) -> np.ndarray:
    order = order_by(*columns)
    return order[run_starts(*(column[order] for column in columns))]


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
