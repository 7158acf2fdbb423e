"""Count the documents and sentences that each pair of concepts shares."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets, Vectors, Years, threaded
from lbdgraph.intrinsics import prefetch
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.evidence import UNDATED

_PAIRS_AT_ONCE = 1 << 21
_AHEAD = 16
Links = tuple[Indices, Indices, Indices, Indices, Years, Vectors]


@dataclass(frozen=True, eq=False)
class Appearances:
    """A row for each end of a predication, and for each mention."""

    concepts: Indices
    documents: Indices
    sentences: Indices
    # The rows that it is linked to: those of its predication, or its document's mentions.
    starts: Indices
    sizes: Indices


def count_links(
    rows: Appearances, order: Indices, offsets: Offsets, years: Years, marks: Vectors
) -> Links:
    """Degrees; then each link's far end, documents, sentences, first year and summed marks.

    Concept i has the rows order[offsets[i] : offsets[i + 1]], by document and sentence.
    """
    size = len(offsets) - 1
    pairs = np.bincount(rows.concepts, rows.sizes, size).astype(np.int64)

    def count(span: tuple[int, int]) -> Links:
        first, last = span
        own = order[offsets[first] : offsets[last]]
        documents = rows.documents[own]
        return _count(
            first, size, np.minimum(pairs[first:last], size).sum(),
            offsets[first : last + 1] - offsets[first],
            rows.starts[own], rows.sizes[own], documents, rows.sentences[own],
            years[documents], marks.take(documents, axis=0), rows.concepts, rows.sentences,
        )  # fmt: skip

    cuts = np.flatnonzero(np.diff(np.cumsum(pairs) // _PAIRS_AT_ONCE)) + 1
    parts = threaded(count, pairwise([0, *cuts.tolist(), size]))
    return tuple(map(np.concatenate, zip(*parts)))  # type: ignore[return-value]


@kernel
def count_shared(
    offsets: Offsets, documents: Indices, years: Years, ones: Indices, others: Indices
) -> tuple[Indices, Years]:
    """For just these pairs, how many of their ascending documents they share, and since when."""
    counts, first_years = np.zeros(len(ones), np.int32), np.full(len(ones), UNDATED, np.int16)
    for pair, (one, other) in enumerate(zip(ones, others)):
        few, many = (
            documents[offsets[one] : offsets[one + 1]],
            documents[offsets[other] : offsets[other + 1]],
        )
        few, many = (few, many) if len(few) < len(many) else (many, few)
        at = 0
        for document in few:
            stride = 1
            while stride:  # gallop to the last that is not after it
                if at + stride < len(many) and many[at + stride] <= document:
                    at, stride = at + stride, 2 * stride
                else:
                    stride //= 2
            if many[at] == document:
                counts[pair] += 1
                first_years[pair] = min(first_years[pair], years[document])
    return counts, first_years


@kernel
def _count(
    first: int,
    size: int,
    room: int,
    offsets: Offsets,
    starts: Indices,
    sizes: Indices,
    documents: Indices,
    sentences: Indices,
    years: Years,
    marks: Vectors,
    all_concepts: Indices,
    all_sentences: Indices,
) -> Links:
    degrees, partners = np.zeros(len(offsets) - 1, np.int32), np.empty(room, np.int32)
    shared, first_years = np.empty((room, 2), np.int32), np.empty(room, np.int16)
    sums, order = np.empty((room, marks.shape[1]), np.float32), np.empty(room, np.int32)
    # For each partner: its link, and the document and sentence that were last counted for it.
    seen, links = np.full((size, 3), NONE, np.int32), 0
    for concept in range(len(degrees)):
        before = links
        for row in range(offsets[concept], offsets[concept + 1]):
            coming = starts[min(row + _AHEAD, len(starts) - 1)]
            prefetch(all_concepts, coming)
            prefetch(all_sentences, coming)
            for other in range(starts[row], starts[row] + sizes[row]):
                partner = all_concepts[other]
                if partner == first + concept:
                    continue
                link = seen[partner, 0]
                if link < before:
                    link, links = links, links + 1
                    seen[partner, 0], seen[partner, 1], seen[partner, 2] = link, NONE, NONE
                    partners[link], first_years[link] = partner, years[row]
                    shared[link], sums[link] = 0, 0
                if seen[partner, 1] != documents[row]:
                    seen[partner, 1] = documents[row]
                    shared[link, 0] += 1
                    first_years[link] = min(first_years[link], years[row])
                    for mark in range(marks.shape[1]):
                        sums[link, mark] += marks[row, mark]
                if all_sentences[other] == sentences[row] != seen[partner, 2]:
                    seen[partner, 2] = sentences[row]
                    shared[link, 1] += 1
        degrees[concept] = links - before
        order[before:links] = before + np.argsort(partners[before:links])
    order = order[:links]
    return (
        degrees,
        partners[order],
        shared[:, 0][order],
        shared[:, 1][order],
        first_years[order],
        sums[order],
    )
