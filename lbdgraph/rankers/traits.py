"""What can be worked out ahead about each link, concept and document of a snapshot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets, Scores, Vectors, offsets_of, order_by
from lbdgraph.kernels import fast_kernel
from lbdgraph.snapshot.evidence import CROWD
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.reports import PARTS, USUALLY_BORNE_OUT, Reports
from lbdgraph.snapshot.snapshot import Snapshot, ages, document_marks

# Ways to weigh a link in a walk, each with the power of its ends' total weight that damps it.
CHANNELS = {
    "borne out": 0.45,
    "counted": 0.4,
    "jaccard": 0.25,
    "llr": 0.5,
    "close": 0.5,
    "fresh": 0.5,
    "fresh close": 0.4,
    "narrow": 0.4,
}
METRICS = ("jaccard", "llr", "npmi")
_WITHIN = (1, 3, 6)  # years
CONCEPT_TRAITS = [
    *(f"{channel} links" for channel in CHANNELS),
    "links",
    "neighbours' degree",
    *(f"fresh {kind} within {years}" for kind in ("links", "documents") for years in _WITHIN),
    "documents",
    "large documents",
    *(f"as {part}" for part in PARTS),
]


@dataclass(frozen=True, eq=False)
class Traits:
    # Of links, in step with the snapshot's neighbours:
    channels: Vectors
    metrics: Vectors
    ages: Vectors
    cosines: Vectors  # of its ends' LINE vectors
    roles: Indices  # of its most stated predication, or NONE
    reverse: Offsets
    concepts: Vectors  # (concepts, CONCEPT_TRAITS) logarithms
    scales: Vectors  # (concepts,) one over the root of the documents that it shares with any other
    # The concepts of each document, and its marks: none for a crowded one.
    document_offsets: Offsets
    document_concepts: Indices
    document_marks: Vectors

    @cached_property
    def counted(self) -> Vectors:
        """That channel by itself, so that a walk on it does not read all eight."""
        return self.channels[:, list(CHANNELS).index("counted")].copy()

    @classmethod
    def of(
        cls, reports: Reports, jaccard: Scores, llr: Scores, npmi: Scores, line: Vectors
    ) -> Traits:
        snapshot = reports.snapshot
        owners, neighbours, size = snapshot.owners, snapshot.neighbours, len(snapshot)
        weighings = [
            np.log2(1 + reports.borne_out() / USUALLY_BORNE_OUT),
            np.log2(1 + snapshot.documents),
            jaccard + 1e-4,
            np.log1p(np.maximum(llr, 0)) * (npmi > 0) + 0.01,
            *snapshot.marks.T,
            reports.narrowness(),
        ]
        channels = np.empty((len(owners), len(CHANNELS)), np.float32)
        counts: list[np.ndarray] = []
        for column, (weights, damping) in enumerate(zip(weighings, CHANNELS.values(), strict=True)):
            counts.append(np.bincount(owners, weights, size) + 1e-3)
            scale = (counts[-1] ** -damping).astype(np.float32)
            channels[:, column] = weights * scale[owners] * scale[neighbours]
        links = snapshot.degrees + 1e-3
        counts += [links, 1 + np.bincount(owners, snapshot.degrees[neighbours], size) / links]

        years = snapshot.document_years
        link_ages, held_ages = ages(snapshot.first_years, years), ages(years, years)[snapshot.held]
        holders = np.repeat(np.arange(size, dtype=np.int32), np.diff(snapshot.held_offsets))
        sizes = np.bincount(snapshot.held, minlength=len(years))
        counts += [1 + np.bincount(owners, link_ages < within, size) for within in _WITHIN]
        for counted in (
            *(held_ages < within for within in _WITHIN),
            None,
            sizes[snapshot.held] > CROWD // 4,
        ):
            counts.append(1 + np.bincount(holders, counted, size))
        counts += [0.3 + times for times in reports.parts()]

        shared = np.bincount(holders, sizes[snapshot.held] > 1, size)
        return cls(
            channels,
            np.stack([jaccard, llr, npmi], axis=1, dtype=np.float32).clip(min=0),
            np.minimum(link_ages, 10).astype(np.float32),
            _cosines(line, owners, neighbours),
            _main_roles(snapshot),
            snapshot.reverse,
            np.log(np.stack(counts, axis=1), dtype=np.float32),
            np.maximum(shared, 1).astype(np.float32) ** -0.5,
            offsets_of(snapshot.held, len(sizes)),
            holders[order_by(snapshot.held)],
            document_marks(sizes, years) * (sizes <= CROWD)[:, None],
        )


def _main_roles(snapshot: Snapshot) -> Indices:
    roles = np.full(len(snapshot.neighbours) + 1, NONE, np.int32)  # the last takes self-statements
    if snapshot.predicates:
        predications = Predications.of(snapshot)
        subjects, predicates, objects, times = predications.statements
        slots = snapshot.find(subjects, objects)
        order = order_by(times)  # so that the most stated is written last
        order = order[slots[order] != NONE]
        ends = np.stack([slots[order], snapshot.reverse[slots[order]]], axis=1)
        roles[ends.ravel()] = np.stack(
            [2 * predicates[order], predications.inverse[2 * predicates[order]]], axis=1
        ).ravel()
    return roles[:-1]


@fast_kernel
def _cosines(vectors: Vectors, ones: Indices, others: Indices) -> Vectors:
    cosines = np.zeros(len(ones), np.float32)
    for i in range(len(ones)):
        one, other, total = vectors[ones[i]], vectors[others[i]], np.float32(0)
        for d in range(len(one)):
            total += one[d] * other[d]
        cosines[i] = total
    return cosines
