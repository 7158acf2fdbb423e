"""The parts of the evidence that follow from the rest."""

from typing import Any

import numpy as np
import pyarrow as pa

from lbdgraph.arrays import (
    Indices,
    Mask,
    Offsets,
    Years,
    distinct,
    offsets_from,
    offsets_of,
    order_by,
    run_starts,
    together,
)
from lbdgraph.snapshot.evidence import UNDATED, Evidence

_COUNTS = ["documents", "count", "years", "totals"]


def indexed(**fields: Any) -> Evidence:
    """From all fields but the indexes, and concepts that may lack their counts."""
    concepts, stated, mentions = fields["concepts"], fields["predications"], fields["mentions"]
    size, years, retracted = len(concepts), fields["years"], fields["retracted"]
    mentioning, mentioning_offsets = _documents_of([mentions[:2]], size)
    linking = ~(retracted | fields["crowded"])[mentioning]
    holding = [(stated[0], stated[3]), (stated[2], stated[3]), mentions[:2]]
    pair_index, counts = together(
        lambda: _pair_index(stated, years, retracted, size),
        lambda: _counts(*_documents_of(holding, size), years, retracted),
    )
    concepts = concepts.select([name for name in concepts.column_names if name not in _COUNTS])
    for name, column in zip(_COUNTS, counts):
        concepts = concepts.append_column(name, column)
    indexes = {
        "concepts": concepts,
        "by_pair": pair_index[0],
        "pair_offsets": pair_index[1],
        "mentioning": mentioning[linking],
        "mentioning_offsets": offsets_from(linking)[mentioning_offsets],
    }
    return Evidence(**fields | indexes)


def _documents_of(pairs: list[Any], size: int) -> tuple[Indices, Offsets]:
    """Each concept's distinct documents, ascending, from columns of concepts and documents."""
    held = distinct(
        np.concatenate([ones.astype(np.int64) << 32 | others for ones, others in pairs])
    )
    return held.astype(np.int32), np.searchsorted(held, np.arange(size + 1) << 32)


def _counts(held: Indices, offsets: Offsets, years: Years, retracted: Mask) -> list[pa.Array]:
    """Its documents; those not retracted; the years of those; and their count up to each year."""
    size, documents = len(offsets) - 1, np.diff(offsets)
    dated = np.repeat(np.arange(size) << 16, documents)
    dated |= years[held]
    dated = np.sort(dated[~retracted[held]])
    bounds = np.searchsorted(dated, np.arange(size + 1) << 16)
    ends = np.append(np.flatnonzero(run_starts(dated))[1:], len(dated))[: len(dated)]
    ends = ends[dated[ends - 1] & 0xFFFF != UNDATED]
    owners, own_years = np.divmod(dated[ends - 1], 1 << 16)
    lists = offsets_of(owners, size)
    return [
        pa.array(documents),
        pa.array(np.diff(bounds)),
        pa.LargeListArray.from_arrays(lists, own_years),
        pa.LargeListArray.from_arrays(lists, ends - bounds[owners]),
    ]


def _pair_index(
    predications: Indices, years: Years, retracted: Mask, size: int
) -> tuple[Indices, Offsets]:
    """The unretracted rows by lower end, higher end and statement, then as Neo4j lists them."""
    subjects, predicates, objects, documents = predications[:4]
    low, high = np.minimum(subjects, objects), np.maximum(subjects, objects)
    rows = order_by(low, high, subjects > objects, predicates, years[documents])
    rows = rows[~retracted[documents][rows]]
    return rows, offsets_of(low[~retracted[documents]], size)
