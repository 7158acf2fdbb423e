"""The default ranker's sums over the walks, paths and documents around a source."""

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets, Vectors
from lbdgraph.intrinsics import add_product
from lbdgraph.kernels import fast_kernel
from lbdgraph.rankers.traits import CHANNELS, METRICS, Traits
from lbdgraph.snapshot.snapshot import Snapshot

LENGTHS = (2, 3, 4)
_WIDTH, _METRICS, _LLR = len(CHANNELS), len(METRICS), METRICS.index("llr")
assert _WIDTH == 8  # as `add_product` takes them


def around(snapshot: Snapshot, traits: Traits, source: int, candidates: Indices) -> Vectors:
    """For each candidate: walks of each length by channel, path scores, and ties by documents."""
    links, departures = (snapshot.offsets, snapshot.neighbours), snapshot.departures(source)
    reached = np.zeros((len(snapshot), _WIDTH), np.float32)
    reached[snapshot.neighbours[departures]] = traits.channels[departures]
    columns = []
    for _ in LENGTHS:
        reached = _step(*links, traits.channels, reached)
        columns.append(reached.take(candidates, axis=0))
        reached[source] = reached[snapshot.barred] = 0
    columns.append(_path_scores(*links, traits.metrics, departures).take(candidates, axis=0))
    documents = snapshot.held[slice(*snapshot.held_offsets[source : source + 2])]
    shared = _shared(
        traits.document_offsets,
        traits.document_concepts,
        traits.document_marks,
        documents,
        len(snapshot),
    )
    through = _through_documents(snapshot, traits, source, candidates)
    return np.column_stack([*columns, shared.take(candidates, axis=0), *through])


def strongest_paths(
    snapshot: Snapshot, traits: Traits, source: int, candidates: Indices, most: int
) -> Offsets:
    """(2, candidates, most) the slots of each path's links, by the weaker one's LLR; or NONE."""
    positions = np.full(len(snapshot), NONE, np.int32)
    positions[candidates] = np.arange(len(candidates))
    slots = np.full((2, len(candidates), most), NONE, np.int64)
    _strongest(
        snapshot.offsets,
        snapshot.neighbours,
        traits.metrics,
        snapshot.departures(source),
        positions,
        *slots,
    )
    return slots


def _through_documents(
    snapshot: Snapshot, traits: Traits, source: int, candidates: Indices
) -> list[Vectors]:
    """Walks that first go to all that a document names: then no further, the same again, or a link.

    Proteins that turn up in the same screens tend to turn up together in the next.
    """

    def step(here: Vectors) -> Vectors:
        held = snapshot.held_offsets, snapshot.held
        named = traits.document_offsets, traits.document_concepts
        return _document_step(*held, *named, here * traits.scales) * traits.scales

    first = step((np.arange(len(snapshot)) == source).astype(np.float32))
    direct = first[candidates]
    first[source] = first[snapshot.barred] = 0
    linked = _link_step(snapshot.offsets, snapshot.neighbours, traits.counted, first)
    return [direct, step(first)[candidates], linked[candidates]]


# Unsigned indices spare these kernels a test for a negative one.
@fast_kernel
def _document_step(
    held_offsets: Offsets, held: Indices, offsets: Offsets, concepts: Indices, here: Vectors
) -> Vectors:
    """Each document deals out equally what its concepts give it, unless it has just one."""
    given, there = np.zeros(len(offsets) - 1, np.float32), np.zeros_like(here)
    for concept in np.flatnonzero(here):
        amount = here[concept]
        for at in range(np.uint64(held_offsets[concept]), np.uint64(held_offsets[concept + 1])):
            given[np.uint32(held[at])] += amount
    for document in np.flatnonzero(given):
        start, end = offsets[document], offsets[document + 1]
        if end - start > 1:
            share = given[document] / np.float32(end - start)
            for at in range(np.uint64(start), np.uint64(end)):
                there[np.uint32(concepts[at])] += share
    return there


@fast_kernel
def _link_step(offsets: Offsets, neighbours: Indices, weights: Vectors, here: Vectors) -> Vectors:
    there = np.zeros_like(here)
    for concept in np.flatnonzero(here):
        amount = here[concept]
        for slot in range(np.uint64(offsets[concept]), np.uint64(offsets[concept + 1])):
            there[np.uint32(neighbours[slot])] += amount * weights[slot]
    return there


@fast_kernel
def _step(offsets: Offsets, neighbours: Indices, channels: Vectors, here: Vectors) -> Vectors:
    there = np.zeros_like(here)
    for concept in range(len(here)):
        if here[concept, 0]:
            amounts = here[concept]
            for slot in range(offsets[concept], offsets[concept + 1]):
                add_product(there, _WIDTH * neighbours[slot], channels, _WIDTH * slot, amounts)
    return there


@fast_kernel
def _path_scores(
    offsets: Offsets, neighbours: Indices, metrics: Vectors, departures: Offsets
) -> Vectors:
    """The count of two-step paths; then for each metric min-sum, avg-sum and min-max."""
    scores = np.zeros((len(offsets) - 1, 1 + 3 * _METRICS), np.float32)
    for first in departures:
        for second in range(offsets[neighbours[first]], offsets[neighbours[first] + 1]):
            at = np.uint32(neighbours[second])
            scores[at, 0] += 1
            for metric in range(_METRICS):
                x, y = metrics[first, metric], metrics[second, metric]
                scores[at, 1 + 3 * metric] += min(x, y)
                scores[at, 2 + 3 * metric] += np.float32(0.5) * (x + y)
                scores[at, 3 + 3 * metric] = max(scores[at, 3 + 3 * metric], min(x, y))
    return scores


@fast_kernel
def _shared(
    offsets: Offsets, concepts: Indices, marks: Vectors, documents: Indices, size: int
) -> Vectors:
    sums = np.zeros((size, marks.shape[1]), np.float32)
    for document in documents:
        if not marks[document, 0]:  # a crowded one
            continue
        for concept in concepts[offsets[document] : offsets[document + 1]]:
            for mark in range(marks.shape[1]):
                sums[concept, mark] += marks[document, mark]
    return sums


@fast_kernel
def _strongest(
    offsets: Offsets,
    neighbours: Indices,
    metrics: Vectors,
    departures: Offsets,
    positions: Indices,
    firsts: Offsets,
    seconds: Offsets,
) -> None:
    strengths, last = np.full(firsts.shape, -1, np.float32), firsts.shape[1] - 1
    for first in departures:
        for second in range(offsets[neighbours[first]], offsets[neighbours[first] + 1]):
            at = positions[neighbours[second]]
            if at == NONE:
                continue
            strength, place = min(metrics[first, _LLR], metrics[second, _LLR]), last
            if strength <= strengths[at, last]:
                continue
            while place and strength > strengths[at, place - 1]:
                strengths[at, place] = strengths[at, place - 1]
                firsts[at, place], seconds[at, place] = (
                    firsts[at, place - 1],
                    seconds[at, place - 1],
                )
                place -= 1
            strengths[at, place], firsts[at, place], seconds[at, place] = strength, first, second
