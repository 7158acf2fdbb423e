"""The statements and co-occurrences that a difference may alter, as each of its sides has them."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Mask, Offsets, threaded
from lbdgraph.loaders import shown
from lbdgraph.loaders.difference import Difference
from lbdgraph.snapshot.evidence import Evidence, numbers_in

_Touched = list[tuple[Evidence, Mask]]


@dataclass(frozen=True, eq=False)
class Side:
    evidence: Evidence
    touched: Mask  # (documents,)
    rows: Offsets  # of the predications: all those of any statement that may differ
    pairs: pa.Table  # the co-occurrences that the other side lacks or counts differently


def sides(change: Difference) -> tuple[Side, Side]:
    """The old, then the new."""
    both = [(side, side.among(change.touched)) for side in (change.old, change.new)]
    pairs = [shown.named(side, shown.co_occurrences(side, touched)) for side, touched in both]
    if change.touched is None:
        rows = [np.arange(side.predications.shape[1]) for side, _ in both]
    else:  # the other documents count too, for these statements and pairs
        rows = _restated(both)
        ends = pa.concat_tables(pairs).group_by(["tail", "head"]).aggregate([])
        pairs = [
            shown.named(side, shown.co_occurrences_of(side, shown.numbered(side, ends)))
            for side, _ in both
        ]
    return (
        Side(*both[0], rows[0], lacking(pairs[0], pairs[1])),
        Side(*both[1], rows[1], lacking(pairs[1], pairs[0])),
    )


def lacking(rows: pa.Table, others: pa.Table) -> pa.Table:
    """Those that the others lack. Sorted, a transaction touches few nodes and few pages."""
    if not len(rows) or not len(others):
        return rows
    with duckdb.connect() as database:
        left = database.from_arrow(rows).except_(database.from_arrow(others))
        columns = range(1, min(rows.num_columns, 3) + 1)
        return left.order(", ".join(map(str, columns))).to_arrow_table()


def _restated(both: _Touched) -> list[Offsets]:
    """On each side, all the rows of the statements that a touched document makes on either."""
    names = pa.array(sorted({name for side, _ in both for name in side.predicates}), pa.string())
    ids = pa.chunked_array(
        [chunk for side, _ in both for chunk in side.concepts["id"].chunks], pa.large_string()
    )

    def keys(side: Evidence) -> Offsets:
        concept = numbers_in(ids, side.concepts["id"]).astype(np.int64)
        predicate = numbers_in(names, pa.array(side.predicates, pa.string()))
        subjects, predicates, objects = side.predications[:3]
        openings = concept[subjects] * len(names) + predicate[predicates]
        return openings * len(ids) + concept[objects]

    keyed = list(threaded(keys, [side for side, _ in both]))
    wanted = np.concatenate(
        [own[touched[side.predications[3]]] for own, (side, touched) in zip(keyed, both)]
    )
    return list(threaded(lambda own: np.flatnonzero(pc.is_in(own, pa.array(wanted))), keyed))
