"""Make the nodes and relationships in Neo4j show one set of facts instead of another.

Only what may differ is written. Undo, and clearing an abandoned load, are this same step backwards.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import NONE, Mask, Offsets, distinct, order_by, run_starts, threaded
from lbdgraph.loaders import shown
from lbdgraph.loaders.difference import Difference
from lbdgraph.progress import Progress
from lbdgraph.semantic_types import GROUPS
from lbdgraph.snapshot.evidence import Evidence, numbers_in
from lbdgraph.store import Writer

TRANSACTION_ROWS, _TRANSACTION_EVIDENCE = 20_000, 300_000
Step = tuple[str, pa.Table]  # a query in cypher/ingest, and its rows
_KEY = ["tail", "type", "head"]


def apply(change: Difference, interrupted: bool, writer: Writer, progress: Progress) -> None:
    """If an earlier writer was `interrupted` in this change, each row may be in either state."""
    touched = {side: side.among(change.touched) for side in (change.old, change.new)}
    rows, pairs, new = _restated(change, touched), _recounted(change, touched), change.new
    total = len(rows[new]) + np.count_nonzero(touched[new][new.mentions[1]]) + len(pairs[new])
    with progress("Writing to Neo4j", int(total)) as advance:
        for query, table in _steps(change, touched, rows, pairs, interrupted):
            for some, size in _transactions(table):
                parameters = _parameters(some)
                if query == "delete_statements":
                    parameters["relationship"] = parameters.pop("type")[0]
                writer.submit(f"ingest/{query}", groups=GROUPS, **parameters)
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


def _steps(
    change: Difference,
    touched: dict[Evidence, Mask],
    rows: dict[Evidence, Offsets],
    pairs: dict[Evidence, pa.Table],
    interrupted: bool,
) -> Iterator[Step]:
    """Relationships are deleted and made again. Nodes change in place, and keep their vectors."""
    old, new = change.old, change.new
    for side in (old, new)[: 1 + interrupted]:
        stated = side.predications[:3].take(rows[side], axis=1)
        tails, types, heads = stated.take(_first_of_each(*stated), axis=1)
        keys = pa.table([tails, pa.array(side.predicates, pa.string()).take(types), heads], _KEY)
        for predicate in distinct(types):
            yield "delete_statements", _named(side, keys.filter(types == predicate))
        yield "delete_statements", pairs[side].select(_KEY)
        for table in shown.mentions(side, touched[side]):
            yield "delete_mentions", _named(side, table.select(_KEY), "documents")

    concepts = shown.concepts(new)
    yield "delete_concepts", _lacking(old.concepts.select(["id"]), concepts.select(["id"]))
    was, stays = (
        side.documents.select(["id"]).filter(touched[side] & ~side.documents["alone"].to_numpy())
        for side in (old, new)
    )
    yield "delete_documents", _lacking(was, stays)
    yield "put_concepts", _lacking(concepts, shown.concepts(old))
    for table in shown.documents(new, touched[new]):
        yield "put_documents", table
    for table in shown.statements(new, rows[new]):
        yield "put_statements", _named(new, table)
    for table in shown.mentions(new, touched[new]):
        yield "put_mentions", _named(new, table, "documents")
    yield "put_co_occurrences", pairs[new]


def _restated(change: Difference, touched: dict[Evidence, Mask]) -> dict[Evidence, Offsets]:
    """On each side, all the rows of the statements that a touched document makes on either."""
    if change.touched is None:
        return {side: np.arange(side.predications.shape[1]) for side in touched}
    old, new = change.old, change.new
    names = pa.array(sorted({*old.predicates, *new.predicates}), pa.string())
    ids = pa.chunked_array(
        [*new.concepts["id"].chunks, *old.concepts["id"].chunks], pa.large_string()
    )

    def keys(side: Evidence, rows: Offsets | slice) -> Offsets:
        concept = numbers_in(ids, side.concepts["id"]).astype(np.int64)
        predicate = numbers_in(names, pa.array(side.predicates, pa.string()))
        subjects, predicates, objects = side.predications[:3, rows]
        return (concept[subjects] * len(names) + predicate[predicates]) * len(ids) + concept[
            objects
        ]

    wanted = np.concatenate(
        [keys(side, np.flatnonzero(touched[side][side.predications[3]])) for side in touched]
    )

    def restated(side: Evidence) -> Offsets:
        return np.flatnonzero(pc.is_in(pa.array(keys(side, slice(None))), pa.array(wanted)))

    return dict(zip(touched, threaded(restated, touched)))


def _recounted(change: Difference, touched: dict[Evidence, Mask]) -> dict[Evidence, pa.Table]:
    """On each side, the co-occurrences that the other lacks or counts differently."""
    old, new = (_named(side, shown.co_occurrences(side, touched[side])) for side in touched)
    if change.touched is not None:  # the other documents count too, for these pairs
        pairs = pa.concat_tables([old, new]).group_by(["tail", "head"]).aggregate([])

        def recounted(side: Evidence) -> pa.Table:
            ends = np.array([numbers_in(side.concepts["id"], end) for end in pairs.columns])
            held = ends.compress((ends != NONE).all(axis=0), axis=1)
            return _named(side, shown.co_occurrences_of(side, held))

        old, new = map(recounted, touched)
    return {change.old: _lacking(old, new), change.new: _lacking(new, old)}


def _first_of_each(*columns: np.ndarray) -> np.ndarray:
    order = order_by(*columns)
    return order[run_starts(*(column[order] for column in columns))]


def _named(evidence: Evidence, table: pa.Table, tails: str = "concepts") -> pa.Table:
    """With ids for the numbers of its ends."""
    for end, things in (("tail", getattr(evidence, tails)), ("head", evidence.concepts)):
        table = table.set_column(table.column_names.index(end), end, things["id"].take(table[end]))
    return table


def _lacking(rows: pa.Table, others: pa.Table) -> pa.Table:
    """Those that the others lack. Sorted, a transaction touches few nodes and few pages."""
    if not len(rows) or not len(others):
        return rows
    with duckdb.connect() as database:
        lacking = database.from_arrow(rows).except_(database.from_arrow(others))
        return lacking.order(
            ", ".join(map(str, range(1, min(rows.num_columns, 3) + 1)))
        ).to_arrow_table()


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
