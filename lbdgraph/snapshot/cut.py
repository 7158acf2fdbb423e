"""Cut the snapshot of one year from the evidence."""

import numpy as np

from lbdgraph.arrays import Indices, Mask, Offsets, Years, offsets_of, run_starts
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED
from lbdgraph.snapshot.snapshot import Snapshot
from lbdgraph.spelling import NEGATED


def cut(counting: Counting, members: Indices | None = None) -> Snapshot:
    """Give `members` to number the concepts as another snapshot does, which holds all of these."""
    evidence, scope, counted = counting.evidence, counting.scope, counting.documents
    stated = evidence.predications[:, counting.predications()]
    mentioned = evidence.mentions[:, counted[evidence.mentions[1]] & counting.mentions_count]

    present = np.zeros(len(evidence.keys), bool)
    present[stated[0]] = present[stated[2]] = present[mentioned[0]] = True
    present[[] if members is None else members] = True
    number = (np.cumsum(present) - 1).astype(np.int32)
    stated[0], stated[2], mentioned[0] = number[stated[0]], number[stated[2]], number[mentioned[0]]
    size = int(present.sum())

    affirmed = ~np.array([name.startswith(NEGATED) for name in evidence.predicates], bool)[
        stated[1]
    ]
    linking = np.concatenate([affirmed.repeat(2), ~evidence.crowded[mentioned[1]]])
    concepts = np.concatenate([stated[[0, 2]].T.ravel(), mentioned[0]])
    documents, sentences = np.hstack([stated[3:].repeat(2, axis=1), mentioned[1:]])
    years = evidence.years[documents]

    def count(contexts: Indices) -> tuple[Offsets, Indices, Indices, Years, Indices]:
        # A group is what links its members: one predication, or the mentions of one context.
        starts = np.arange(len(concepts)) % 2 == 0
        starts[2 * stated.shape[1] :] = run_starts(contexts[2 * stated.shape[1] :])
        bounds = np.append(np.flatnonzero(starts), len(concepts))
        order = np.argsort(concepts.astype(np.int64) << 32 | contexts)
        groups = (np.cumsum(starts) - 1)[order]
        return _count_links(
            offsets_of(concepts, size), groups, bounds, concepts, contexts, years, linking
        )

    offsets, neighbours, in_documents, first_years, occurrences = count(documents)
    pairs = _pairs(offsets, neighbours)
    order = np.argsort(pairs)
    together = in_documents = in_documents[order]
    counts_sentences = len(sentences) > 0 and bool((sentences != NO_SENTENCE).all())
    if counts_sentences:
        near_offsets, near, in_sentences, _, occurrences = count(sentences)
        together = np.zeros_like(in_documents)
        together[np.searchsorted(pairs[order], _pairs(near_offsets, near))] = in_sentences

    predicates, statements = _distinct(stated[:3, affirmed])
    names = [evidence.predicates[predicate] for predicate in predicates]
    snapshot = Snapshot(
        as_of=scope.as_of,
        members=np.flatnonzero(present).astype(np.int32),
        keys=evidence.keys[present],
        offsets=offsets,
        neighbours=neighbours[order],
        together=together,
        documents=in_documents,
        first_years=first_years[order],
        occurrences=occurrences,
        contexts=int(np.count_nonzero(np.bincount(sentences if counts_sentences else documents))),
        counts_sentences=counts_sentences,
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
    groups: Offsets,
    bounds: Offsets,
    concepts: Indices,
    contexts: Indices,
    years: Years,
    linking: Mask,
) -> tuple[Offsets, Indices, Indices, Years, Indices]:
    """Each concept's partners, in no order, with the contexts they share and their first year.

    Concept i is in groups[offsets[i] : offsets[i + 1]], sorted by context. Group g is the rows
    bounds[g] to bounds[g + 1] of the other arrays. Also returns each concept's own contexts.
    """
    size = len(offsets) - 1
    link_offsets, occurrences = np.zeros(size + 1, np.int64), np.zeros(size, np.int32)
    for filling in (False, True):  # the first pass only sizes the output
        links = link_offsets[size]
        partners, counts, first = (
            np.empty(links, np.int32),
            np.zeros(links, np.int32),
            np.empty(links, np.int16),
        )
        slots, last_seen = np.zeros(size, np.int64), np.zeros(size, np.int64)  # both from 1
        used = visit = 0
        for concept in range(size):
            context, visits_before = -1, visit
            for group in groups[offsets[concept] : offsets[concept + 1]]:
                start = bounds[group]
                if contexts[start] != context:
                    context, visit = contexts[start], visit + 1
                if not linking[start]:
                    continue
                for partner in concepts[start : bounds[group + 1]]:
                    if partner == concept or last_seen[partner] == visit:
                        continue
                    last_seen[partner] = visit
                    is_new = slots[partner] <= link_offsets[concept]
                    if is_new:
                        used += 1
                        slots[partner] = used
                    if filling:
                        slot = slots[partner] - 1
                        partners[slot] = partner
                        counts[slot] += 1
                        first[slot] = years[start] if is_new else min(first[slot], years[start])
            link_offsets[concept + 1], occurrences[concept] = used, visit - visits_before
    return link_offsets, partners, counts, first, occurrences
