"""Cut the snapshot of one year from the evidence."""

import numpy as np

from lbdgraph.arrays import Indices, Mask, offsets_of, order_by, run_starts
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED
from lbdgraph.snapshot.links import Appearances, count_links
from lbdgraph.snapshot.snapshot import Snapshot, document_marks


def cut(counting: Counting, members: Indices | None = None) -> Snapshot:
    """Give `members` to number the concepts as another snapshot does, which holds all of these."""
    evidence, scope, counted = counting.evidence, counting.scope, counting.documents
    stated = evidence.predications[:5].compress(counting.predications(), axis=1)
    mentioned = evidence.mentions[:3].compress(
        counted[evidence.mentions[1]] & counting.mentions_count, axis=1
    )
    affirmed = evidence.affirming[stated[1]]
    linking = np.concatenate([affirmed.repeat(2), ~evidence.crowded[mentioned[1]]])

    present = _renumber(len(evidence.keys), [stated[0], stated[2], mentioned[0]], members)
    years = evidence.years[_renumber(len(counted), [stated[3], mentioned[1]])]
    size, rows = int(present.sum()), _appearances(stated, mentioned, linking)
    counts_sentences = len(rows.sentences) > 0 and bool((rows.sentences != NO_SENTENCE).all())
    # Sentences are numbered in the order of their documents.
    contexts = rows.sentences if counts_sentences else rows.documents
    order = order_by(rows.concepts, contexts)
    concepts, documents = rows.concepts[order], rows.documents[order]
    occurrences = np.bincount(concepts[run_starts(concepts, contexts[order])], minlength=size)
    firsts = run_starts(concepts, documents)
    held, held_offsets = documents[firsts], offsets_of(concepts[firsts], size)
    marks = document_marks(np.bincount(held, minlength=len(years)), years)
    degrees, neighbours, in_documents, in_sentences, first_years, link_marks = count_links(
        rows, order, offsets_of(concepts, size), years, marks
    )

    predicates, statements = _distinct(stated[:3, affirmed])
    names = [evidence.predicates[predicate] for predicate in predicates]
    snapshot = Snapshot(
        as_of=scope.as_of,
        members=np.flatnonzero(present).astype(np.int32),
        keys=evidence.keys[present],
        offsets=np.append(0, np.cumsum(degrees)),
        neighbours=neighbours,
        together=in_sentences if counts_sentences else in_documents,
        documents=in_documents,
        first_years=first_years,
        marks=link_marks,
        occurrences=occurrences.astype(np.int32),
        contexts=int(np.count_nonzero(np.bincount(contexts))) if counts_sentences else len(years),
        counts_sentences=counts_sentences,
        held_offsets=held_offsets,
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


def _appearances(stated: Indices, mentioned: Indices, linking: Mask) -> Appearances:
    opening = np.append(np.tile([True, False], stated.shape[1]), run_starts(mentioned[1]))
    starts = np.flatnonzero(opening).astype(np.int32)
    sizes = np.diff(starts, append=np.int32(len(opening)))
    return Appearances(
        np.concatenate([stated[[0, 2]].T.ravel(), mentioned[0]]),
        np.concatenate([stated[3].repeat(2), mentioned[1]]),
        np.concatenate([stated[4].repeat(2), mentioned[2]]),
        starts.repeat(sizes),
        sizes.repeat(sizes) * linking,
    )


def _distinct(triples: Indices) -> tuple[Indices, Indices]:
    """The predicates in use, and each distinct statement with its count."""
    used = np.bincount(triples[1]) > 0
    shape = (triples[0].max(initial=0) + 1, max(len(used), 1), triples[2].max(initial=0) + 1)
    keys, counts = np.unique(np.ravel_multi_index(tuple(triples), shape), return_counts=True)
    subjects, predicates, objects = np.unravel_index(keys, shape)
    statements = np.array([subjects, (np.cumsum(used) - 1)[predicates], objects, counts], np.int32)
    return np.flatnonzero(used).astype(np.int32), statements
