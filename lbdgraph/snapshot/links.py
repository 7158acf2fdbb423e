"""Count the documents and sentences that each pair of concepts shares."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lbdgraph.arrays import NONE, Indices, Offsets, Vectors, Years, order_by, threaded
from lbdgraph.intrinsics import prefetch
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.evidence import UNDATED

# A row for each end of a predication, and for each mention. It is linked to the `size` rows from
# `start`: those of its predication, or its document's mentions. Rows are visited in no order of
# their own, so each keeps its fields together, where one fetch from memory brings them all.
APPEARANCE = np.dtype(
    [(name, np.int32) for name in ("concept", "document", "sentence", "start", "size")]
)
Appearances = NDArray[np.void]
Links = tuple[Indices, Indices, Indices, Indices, Years, Vectors]
_PAIRS_AT_ONCE = 1 << 20
_AHEAD = 16


def count_links(
    rows: Appearances,
    order: Indices,
    offsets: Offsets,
    pairs: Offsets,
    years: Years,
    marks: Vectors,
) -> Links:
    """Degrees; then each link's far end, documents, sentences, first year and summed marks.

    Concept i has the rows order[offsets[i] : offsets[i + 1]], by document and sentence, which are
    linked to pairs[i] rows in all.
    """
    size = len(offsets) - 1

    def count(span: tuple[int, int]) -> list[np.ndarray]:
        first, last = span
        room = np.minimum(pairs[first:last], size).sum()
        links = _count(rows, order, offsets, first, last, room, years, marks)
        ascending = order_by(np.repeat(np.arange(last - first), links[0]), links[1])
        return [links[0], *(column.take(ascending, axis=0) for column in links[1:])]

    cuts = np.flatnonzero(np.diff(np.cumsum(pairs) // _PAIRS_AT_ONCE)) + 1
    parts = threaded(count, pairwise([0, *cuts.tolist(), size]))
    return tuple(map(np.concatenate, zip(*parts)))  # type: ignore[return-value]


@kernel
def tally(rows: Appearances, order: Indices, size: int) -> tuple[Indices, Offsets]:
    """Each concept's documents; and (4, size) how many rows, pairs, documents and sentences it has.

    `order` is by concept, document and sentence.
    """
    held, count = np.empty(len(order), np.int32), 0
    tallies, concept, document, sentence = np.zeros((4, size), np.int64), NONE, NONE, NONE
    for at in range(len(order)):
        prefetch(rows, order[min(at + _AHEAD, len(order) - 1)])
        row = rows[order[at]]
        if row["concept"] != concept:
            concept, document, sentence = row["concept"], NONE, NONE
        tallies[0, concept] += 1
        tallies[1, concept] += row["size"]
        tallies[2, concept] += row["document"] != document
        tallies[3, concept] += row["sentence"] != sentence
        held[count] = row["document"]
        count += row["document"] != document
        document, sentence = row["document"], row["sentence"]
    return held[:count], tallies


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
    rows: Appearances,
    order: Indices,
    offsets: Offsets,
    first: int,
    last: int,
    room: int,
    years: Years,
    marks: Vectors,
) -> Links:
    """For the concepts from `first` up to `last`. Each one's links come in no order."""
    degrees, partners = np.zeros(last - first, np.int32), np.empty(room, np.int32)
    documents, sentences = np.zeros(room, np.int32), np.zeros(room, np.int32)
    first_years = np.full(room, UNDATED, np.int16)
    sums = np.zeros((room, marks.shape[1]), np.float32)
    # For each partner: its link, and the document and sentence that were last counted for it.
    seen, links = np.full((len(offsets) - 1, 3), NONE, np.int32), 0
    for concept in range(first, last):
        before = links
        for at in range(offsets[concept], offsets[concept + 1]):
            prefetch(rows, order[min(at + 2 * _AHEAD, len(order) - 1)])
            coming = rows[order[min(at + _AHEAD, len(order) - 1)]]
            prefetch(rows, coming["start"])
            prefetch(marks, coming["document"] * marks.shape[1])
            prefetch(years, coming["document"])
            row = rows[order[at]]
            document, sentence = row["document"], row["sentence"]
            for other in range(row["start"], row["start"] + row["size"]):
                partner = rows[other]["concept"]
                if partner == concept:
                    continue
                link = seen[partner, 0]
                if link < before:
                    link, links = links, links + 1
                    seen[partner, 0], seen[partner, 1], seen[partner, 2] = link, NONE, NONE
                    partners[link] = partner
                if seen[partner, 1] != document:
                    seen[partner, 1] = document
                    documents[link] += 1
                    first_years[link] = min(first_years[link], years[document])
                    for mark in range(marks.shape[1]):
                        sums[link, mark] += marks[document, mark]
                if rows[other]["sentence"] == sentence != seen[partner, 2]:
                    seen[partner, 2] = sentence
                    sentences[link] += 1
        degrees[concept - first] = links - before
    return degrees, partners[:links], documents, sentences, first_years, sums
