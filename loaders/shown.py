"""The nodes and relationships that show the evidence in Neo4j: a row each, with its properties.

The ends of a relationship are numbers. An empty list is null, as the offline importer leaves it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import (
    NONE,
    Indices,
    Mask,
    Offsets,
    Years,
    distinct,
    offsets_from,
    offsets_of,
    order_by,
    places_within,
    ragged_rows,
    run_starts,
)
from lbdgraph.options import Scope
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.cut import cut
from lbdgraph.snapshot.evidence import UNDATED, Evidence, numbers_in
from lbdgraph.snapshot.links import count_shared
from lbdgraph.spelling import CO_OCCURS

_AT_ONCE = 500_000  # rows of the evidence


def concepts(evidence: Evidence) -> pa.Table:
    table = evidence.concepts
    lists = ("types", "synonyms", "aliases", "years", "totals")
    return pa.table(
        {
            name: table[name]
            for name in ("id", "name", "symbol", "species", "count", "tree", "batches")
        }
        | {name: _unless_empty(table[name].combine_chunks()) for name in lists}
        | {"generic": _if_true(table["generic"].to_numpy()), "labels": table["groups"]}
    )


def documents(evidence: Evidence, wanted: Mask) -> Iterator[pa.Table]:
    numbers = np.flatnonzero(wanted & ~evidence.documents["alone"].to_numpy())
    sentences, owners = _mentioning_sentences(evidence)
    for start in range(0, len(numbers), _AT_ONCE):
        some = numbers[start : start + _AT_ONCE]
        table, (first, last) = (
            evidence.documents.take(some),
            np.searchsorted(owners, [some, some + 1]),
        )
        offsets = offsets_from(last - first)
        rows = np.repeat(first, last - first) + places_within(last - first)
        yield pa.table(
            {
                "id": table["id"],
                "year": _dated(evidence.years[some]),
                "title": table["title"],
                "sentences": _lists(offsets, evidence.sentences["text"].take(sentences[rows])),
                "publication_types": pc.split_pattern(table["publication_type"], "|"),
                "retracted": _if_true(evidence.retracted[some]),
                "crowded": _if_true(evidence.crowded[some]),
            }
        )


def mentions(evidence: Evidence, wanted: Mask) -> Iterator[pa.Table]:
    """Of the wanted documents. `sentences` are positions in the document's."""
    rows = np.flatnonzero(wanted[evidence.mentions[1]])
    rows = rows[order_by(evidence.mentions[1, rows], evidence.mentions[0, rows])]
    listed, listed_in = _mentioning_sentences(evidence)
    for (concept, document, sentence, quality), starts, owners in _groups(
        evidence.mentions, rows, 2
    ):
        place: Offsets = np.searchsorted(listed, np.asarray(sentence))
        worded = np.searchsorted(listed, sentence, "right") > place
        positions = place[worded] - np.searchsorted(listed_in, document[worded])
        yield pa.table(
            {
                "tail": document[starts],
                "type": pa.repeat("MENTIONS", len(starts)),
                "head": concept[starts],
                "sentences": _lists(offsets_of(owners[worded], len(starts)), pa.array(positions)),
                "batches": _batches(evidence, quality, owners),
            }
        )


def statements(evidence: Evidence, rows: Offsets) -> Iterator[pa.Table]:
    """From all their rows of the predications.

    The lists run in step, oldest first. Undated evidence comes last and has no entry in `years`,
    so `years[i] <= $as_of` is never true of it.
    """
    return (_statements(evidence, *group) for group in _by_statement(evidence, rows))


def tallies(evidence: Evidence, rows: Offsets) -> Iterator[pa.Table]:
    """The same statements without their lists, as co-occurrences are shown."""
    return (pa.table(_tallies(evidence, *group)) for group in _by_statement(evidence, rows))


def co_occurrences(evidence: Evidence, wanted: Mask) -> pa.Table:
    """As the wanted documents alone would show them."""
    ends, years, counts = np.empty((2, 0), np.int32), np.empty(0, np.int16), np.empty(0, np.int32)
    mentioned = evidence.mentions.compress(wanted[evidence.mentions[1]], axis=1)
    if mentioned.size:
        part = replace(evidence, mentions=mentioned)
        snapshot = cut(Counting(part, Scope(links="co-occurring")))
        once = snapshot.owners < snapshot.neighbours
        ends = snapshot.members[np.stack([snapshot.owners[once], snapshot.neighbours[once]])]
        years, counts = snapshot.first_years[once], snapshot.documents[once]
    return _co_occurrences(ends, years, counts)


def co_occurrences_of(evidence: Evidence, ends: Indices) -> pa.Table:
    """Of those (2, pairs) that have one."""
    index = evidence.mentioning_offsets, evidence.mentioning, evidence.years
    counts, years = count_shared(*index, ends[0], ends[1])
    return _co_occurrences(ends, years, counts).filter(counts > 0)


def named(evidence: Evidence, table: pa.Table, tails: str = "concepts") -> pa.Table:
    """With ids for the numbers of its ends."""
    for end, things in (("tail", getattr(evidence, tails)), ("head", evidence.concepts)):
        table = table.set_column(table.column_names.index(end), end, things["id"].take(table[end]))
    return table


def numbered(evidence: Evidence, pairs: pa.Table) -> Indices:
    """(2, pairs) numbers for the ids of their ends, where the evidence has both."""
    ends = np.array([numbers_in(evidence.concepts["id"], pairs[end]) for end in ("tail", "head")])
    return ends.compress((ends != NONE).all(axis=0), axis=1)


def _co_occurrences(ends: Indices, years: Years, counts: Indices) -> pa.Table:
    kinds = pa.repeat(CO_OCCURS, len(years))
    return pa.table(
        {"tail": ends[0], "type": kinds, "head": ends[1], "year": _dated(years), "count": counts}
    )


def _by_statement(
    evidence: Evidence, rows: Offsets
) -> Iterator[tuple[np.ndarray, Offsets, Offsets]]:
    stated = evidence.predications
    order = order_by(*(column[rows] for column in stated[:3]), evidence.years[stated[3, rows]])
    return _groups(stated, rows[order], 3)


def _tallies(
    evidence: Evidence, rows: np.ndarray, starts: Offsets, everyone: Offsets
) -> dict[str, pa.Array]:
    counted = run_starts(everyone, rows[3]) & ~evidence.retracted[rows[3]]
    first_years = np.full(len(starts), UNDATED, np.int16)
    np.minimum.at(first_years, everyone[counted], evidence.years[rows[3, counted]])
    return {
        "tail": rows[0, starts],
        "type": pa.array(evidence.predicates).take(rows[1, starts]),
        "head": rows[2, starts],
        "year": _dated(first_years),
        "count": np.bincount(everyone[counted], minlength=len(starts)),
    }


def _statements(
    evidence: Evidence, rows: np.ndarray, starts: Offsets, everyone: Offsets
) -> pa.Table:
    size, ids = len(starts), evidence.documents["id"]
    retracted = evidence.retracted[rows[3]]
    document, sentence, quality = rows[3:].compress(~retracted, axis=1)
    owners, years = everyone[~retracted], evidence.years[document]
    offsets, dated = offsets_of(owners, size), years != UNDATED
    withdrawn = distinct(everyone[retracted] << 32 | rows[3, retracted])

    def filled(column: pa.ChunkedArray, at: np.ndarray, gap: str | float) -> pa.Array:
        """No list where none of a statement's evidence has a value."""
        if column.null_count == len(column):
            return pa.nulls(size, pa.large_list(column.type))
        values = column.take(pa.array(at, mask=at < 0))
        some = np.bincount(owners, values.is_valid().to_numpy(), size) > 0
        return _lists(offsets, values.fill_null(gap), some)

    return pa.table(
        {
            **_tallies(evidence, rows, starts, everyone),
            "documents": _lists(offsets, ids.take(document)),
            "years": _lists(offsets_of(owners[dated], size), pa.array(years[dated])),
            "sentences": filled(evidence.sentences["text"], sentence, ""),
            "systems": filled(evidence.quality["system"], quality, ""),
            "species": filled(evidence.quality["species"], quality, ""),
            "scores": filled(evidence.quality["score"], quality, np.nan),
            "retracted": _lists(
                offsets_of(withdrawn >> 32, size), ids.take(withdrawn.astype(np.int32))
            ),
            "batches": _batches(evidence, rows[5], everyone),
        }
    )


def _groups(
    table: np.ndarray, rows: Offsets, keys: int
) -> Iterator[tuple[np.ndarray, Offsets, Offsets]]:
    """Some whole groups at a time: their rows, where each group starts, and each row's group.

    The first `keys` fields make a group, and `rows` are sorted by it.
    """
    starts = run_starts(*(column[rows] for column in table[:keys]))
    bounds = np.append(np.flatnonzero(starts), len(rows))
    cuts = np.unique(bounds[np.searchsorted(bounds, [*range(0, len(rows), _AT_ONCE), len(rows)])])
    for start, end in pairwise(cuts):
        opening = starts[start:end]
        yield table.take(rows[start:end], axis=1), np.flatnonzero(opening), np.cumsum(opening) - 1


def _mentioning_sentences(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """Those that have words and a mention, ascending, and the document of each."""
    _, documents, sentences, _ = evidence.mentions
    worded = np.append(evidence.sentences["text"].is_valid().to_numpy(), False)
    rows = run_starts(sentences) & worded[sentences]
    return sentences[rows], documents[rows]


def _batches(evidence: Evidence, qualities: np.ndarray, owners: Offsets) -> pa.Array:
    """For each owner, the batches that claim any of its rows."""
    lists = evidence.quality["batches"].combine_chunks()
    names = pa.array(sorted(lists.values.unique().to_pylist()))
    owners, qualities = np.divmod(distinct(owners << 32 | qualities), 1 << 32)
    offsets = lists.offsets.to_numpy().astype(np.int64)
    numbers = pc.index_in(lists.values.take(ragged_rows(offsets, qualities)), names).to_numpy()
    claims = distinct(owners.repeat(np.diff(offsets)[qualities]) << 32 | numbers)
    return _lists(offsets_of(claims >> 32, 0), names.take(claims.astype(np.int32)))


def _lists(
    offsets: Offsets, values: pa.Array | pa.ChunkedArray, present: Mask | None = None
) -> pa.Array:
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    absent = np.diff(offsets) == 0 if present is None else ~present
    return pa.LargeListArray.from_arrays(offsets, values, mask=pa.array(absent))


def _unless_empty(lists: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(pc.list_value_length(lists), 0), None, lists)


def _if_true(flags: Mask) -> pa.Array:
    return pa.array(flags, mask=~flags)


def _dated(years: np.ndarray) -> pa.Array:
    return pa.array(years, mask=years == UNDATED)
