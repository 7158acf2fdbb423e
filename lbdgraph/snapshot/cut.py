"""Cut the snapshot of one year from the evidence."""

import numpy as np

from lbdgraph.arrays import Indices, Mask, offsets_from, order_by, run_starts, together
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED
from lbdgraph.snapshot.links import APPEARANCE, Appearances, count_links, tally
from lbdgraph.snapshot.snapshot import Snapshot, document_marks


def cut(counting: Counting, members: Indices | None = None) -> Snapshot:
    """Give `members` to number the concepts as another snapshot does, which holds all of these."""
    evidence, scope, counted = counting.evidence, counting.scope, counting.documents
    stated = evidence.predications[:5].compress(counting.predications(), axis=1)
    mentioned = evidence.mentions[:3].compress(
        counted[evidence.mentions[1]] & counting.mentions_count, axis=1
    )
    affirmed = evidence.affirming[stated[1]]
    co_occurring = ~evidence.crowded[mentioned[1]]

    present = _renumber(len(evidence.keys), [stated[0], stated[2], mentioned[0]], members)
    years = evidence.years[_renumber(len(counted), [stated[3], mentioned[1]])]
    size, sentences = int(present.sum()), np.concatenate([stated[4], mentioned[2]])
    counts_sentences = len(sentences) > 0 and bool((sentences != NO_SENTENCE).all())

    def appearances() -> tuple[Appearances, Indices]:
        rows = _appearances(stated, affirmed, mentioned, co_occurring)
        # Sentences are numbered in the order of their documents.
        return rows, order_by(rows["concept"], rows["sentence" if counts_sentences else "document"])

    (rows, order), (predicates, statements) = together(
        appearances, lambda: _distinct(stated[:3].compress(affirmed, axis=1))
    )
    held, (sizes, pairs, in_all_documents, in_all_sentences) = tally(rows, order, size)
    marks = document_marks(np.bincount(held, minlength=len(years)), years)
    degrees, neighbours, in_documents, in_sentences, first_years, link_marks = count_links(
        rows, order, offsets_from(sizes), pairs, years, marks
    )

    names = [evidence.predicates[predicate] for predicate in predicates]
    snapshot = Snapshot(
        as_of=scope.as_of,
        members=np.flatnonzero(present).astype(np.int32),
        keys=evidence.keys[present],
        offsets=offsets_from(degrees),
        neighbours=neighbours,
        together=in_sentences if counts_sentences else in_documents,
        documents=in_documents,
        first_years=first_years,
        marks=link_marks,
        occurrences=(in_all_sentences if counts_sentences else in_all_documents).astype(np.int32),
        contexts=int(np.count_nonzero(np.bincount(sentences))) if counts_sentences else len(years),
        counts_sentences=counts_sentences,
        held_offsets=offsets_from(in_all_documents),
        held=held,
        document_years=years,
        undated=int(np.count_nonzero(~counted & ~evidence.retracted & (evidence.years == UNDATED))),
        predicates=names,
        symmetric=np.array([name in evidence.symmetric for name in names], bool),
        statements=statements,
    )
    return (
        snapshot
        if scope.min_evidence == 1
        else snapshot.keeping(in_documents >= scope.min_evidence)
    )


def _renumber(size: int, columns: list[Indices], besides: Indices | None = None) -> Mask:
    """Number from 0, in place, those that the columns hold. Returns which they are."""
    present = np.zeros(size, bool)
    for column in columns if besides is None else [*columns, besides]:
        present[column] = True
    number = np.cumsum(present, dtype=np.int32) - 1
    for column in columns:
        column[:] = number[column]
    return present


def _appearances(
    stated: Indices, affirmed: Mask, mentioned: Indices, co_occurring: Mask
) -> Appearances:
    split = 2 * stated.shape[1]
    rows = np.empty(split + mentioned.shape[1], APPEARANCE)
    starts, sizes = np.arange(0, split, 2, dtype=np.int32), affirmed * np.int32(2)
    for end, concepts in enumerate(stated[0:3:2]):
        _fill(rows[end:split:2], concepts, *stated[3:], starts, sizes)
    starts = np.flatnonzero(run_starts(mentioned[1]))
    sizes = np.diff(starts, append=mentioned.shape[1])
    _fill(
        rows[split:], *mentioned, split + starts.repeat(sizes), sizes.repeat(sizes) * co_occurring
    )
    return rows


def _fill(rows: Appearances, *columns: np.ndarray) -> None:
    for name, column in zip(APPEARANCE.names or (), columns, strict=True):
        rows[name] = column


def _distinct(triples: Indices) -> tuple[Indices, Indices]:
    """The predicates in use, and each distinct statement with its count."""
    used = np.bincount(triples[1]) > 0
    shape = (triples[0].max(initial=0) + 1, max(len(used), 1), triples[2].max(initial=0) + 1)
    keys, counts = np.unique(np.ravel_multi_index(tuple(triples), shape), return_counts=True)
    subjects, predicates, objects = np.unravel_index(keys, shape)
    statements = np.array([subjects, (np.cumsum(used) - 1)[predicates], objects, counts], np.int32)
    return np.flatnonzero(used).astype(np.int32), statements
