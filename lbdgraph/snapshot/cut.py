"""Cut the snapshot of one year from the evidence."""

import numpy as np

from lbdgraph.arrays import Indices, Mask, Offsets, Vectors, Years, offsets_of, order_by, run_starts
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED
from lbdgraph.snapshot.snapshot import Snapshot, document_marks
from lbdgraph.spelling import NEGATED


def cut(counting: Counting, members: Indices | None = None) -> Snapshot:
    """Give `members` to number the concepts as another snapshot does, which holds all of these."""
    evidence, scope, counted = counting.evidence, counting.scope, counting.documents
    stated = evidence.predications[:5].compress(counting.predications(), axis=1)
    mentioned = evidence.mentions[:3].compress(
        counted[evidence.mentions[1]] & counting.mentions_count, axis=1
    )
    affirmed = ~np.array([name.startswith(NEGATED) for name in evidence.predicates], bool)[
        stated[1]
    ]
    linking = np.concatenate([affirmed.repeat(2), ~evidence.crowded[mentioned[1]]])

    present = _renumber(len(evidence.keys), [stated[0], stated[2], mentioned[0]], members)
    years = evidence.years[_renumber(len(counted), [stated[3], mentioned[1]])]
    size, predicated = int(present.sum()), 2 * stated.shape[1]
    concepts = np.concatenate([stated[[0, 2]].T.ravel(), mentioned[0]])
    documents = np.concatenate([stated[3].repeat(2), mentioned[1]])
    concept_offsets = offsets_of(concepts, size)
    # Rows come sorted by context, so this leaves each concept's predications and mentions so.
    order = order_by(concepts, documents)
    held = order[run_starts(concepts[order], documents[order])]
    marks = document_marks(np.bincount(documents[held], minlength=len(years)), years)

    def count(
        contexts: Indices, order: Indices
    ) -> tuple[Offsets, Indices, Indices, Years, Vectors, Indices]:
        # A group is what links its members: one predication, or the mentions of one context.
        starts = np.ones(len(concepts), bool)
        starts[1:predicated:2], starts[predicated:] = False, run_starts(contexts[predicated:])
        bounds = np.append(np.flatnonzero(starts), len(concepts))
        groups = (np.cumsum(starts, dtype=np.int32) - 1)[order]
        rows = concepts, contexts, documents, linking
        return _count_links(concept_offsets, groups, bounds, *rows, years, marks)

    offsets, neighbours, in_documents, first_years, link_marks, occurrences = count(
        documents, order
    )
    together, contexts = in_documents, len(years)
    sentences = np.concatenate([stated[4].repeat(2), mentioned[2]])
    if counts_sentences := len(sentences) > 0 and bool((sentences != NO_SENTENCE).all()):
        by_sentence = order_by(concepts, sentences)
        near_offsets, near, in_sentences, _, _, occurrences = count(sentences, by_sentence)
        together, contexts = (
            np.zeros_like(in_documents),
            int(np.count_nonzero(np.bincount(sentences))),
        )
        together[np.searchsorted(_pairs(offsets, neighbours), _pairs(near_offsets, near))] = (
            in_sentences
        )

    predicates, statements = _distinct(stated[:3, affirmed])
    names = [evidence.predicates[predicate] for predicate in predicates]
    snapshot = Snapshot(
        as_of=scope.as_of,
        members=np.flatnonzero(present).astype(np.int32),
        keys=evidence.keys[present],
        offsets=offsets,
        neighbours=neighbours,
        together=together,
        documents=in_documents,
        first_years=first_years,
        marks=link_marks,
        occurrences=occurrences,
        contexts=contexts,
        counts_sentences=counts_sentences,
        held_offsets=offsets_of(concepts[held], size),
        held=documents[held],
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


def _pairs(offsets: Offsets, neighbours: Indices) -> Offsets:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)) << 32 | neighbours


def _distinct(triples: Indices) -> tuple[Indices, Indices]:
    """The predicates in use, and each distinct statement with its count."""
    used = np.bincount(triples[1]) > 0
    shape = (triples[0].max(initial=0) + 1, max(len(used), 1), triples[2].max(initial=0) + 1)
    keys, counts = np.unique(np.ravel_multi_index(tuple(triples), shape), return_counts=True)
    subjects, predicates, objects = np.unravel_index(keys, shape)
    statements = np.array([subjects, (np.cumsum(used) - 1)[predicates], objects, counts], np.int32)
    return np.flatnonzero(used).astype(np.int32), statements


@kernel
def _count_links(
    offsets: Offsets,
    groups: Indices,
    bounds: Offsets,
    concepts: Indices,
    contexts: Indices,
    documents: Indices,
    linking: Mask,
    years: Years,
    marks: Vectors,
) -> tuple[Offsets, Indices, Indices, Years, Vectors, Indices]:
    """Each concept's partners, with the contexts they share, their first year and summed marks.

    Concept i is in groups[offsets[i] : offsets[i + 1]], sorted by context. Group g is the rows
    bounds[g] to bounds[g + 1] of the next four arrays. Also returns each concept's own contexts.
    """
    size = len(offsets) - 1
    link_offsets, occurrences = np.zeros(size + 1, np.int64), np.zeros(size, np.int32)
    found, counts = np.empty(size, np.int32), np.zeros(size, np.int32)
    first, sums = np.empty(size, np.int16), np.empty((size, marks.shape[1]), np.float32)
    for filling in (False, True):  # the first pass only sizes the output
        links = link_offsets[size]
        partners, together = np.empty(links, np.int32), np.empty(links, np.int32)
        first_years, link_marks = (
            np.empty(links, np.int16),
            np.empty((links, marks.shape[1]), np.float32),
        )
        last_seen, visit = np.zeros(size, np.int64), 0
        for concept in range(size):
            context, visits_before, used = -1, visit, 0
            for group in groups[offsets[concept] : offsets[concept + 1]]:
                start = bounds[group]
                if contexts[start] != context:
                    context, visit = contexts[start], visit + 1
                if not linking[start]:
                    continue
                document = documents[start]
                for partner in concepts[start : bounds[group + 1]]:
                    if partner == concept or last_seen[partner] == visit:
                        continue
                    if last_seen[partner] <= visits_before:
                        found[used], used = partner, used + 1
                        counts[partner], first[partner], sums[partner] = 0, UNDATED, 0
                    last_seen[partner] = visit
                    if filling:
                        counts[partner] += 1
                        first[partner] = min(first[partner], years[document])
                        for mark in range(marks.shape[1]):
                            sums[partner, mark] += marks[document, mark]
            slot = link_offsets[concept]
            link_offsets[concept + 1], occurrences[concept] = slot + used, visit - visits_before
            if filling:
                for partner in np.sort(found[:used]):
                    partners[slot], together[slot] = partner, counts[partner]
                    first_years[slot], link_marks[slot] = first[partner], sums[partner]
                    slot += 1
    return link_offsets, partners, together, first_years, link_marks, occurrences
