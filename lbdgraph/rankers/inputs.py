"""What the default ranker is told of a source's candidates and their paths.

All of it comes from one snapshot and the vectors built on it.
"""

from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets, Vectors, Words
from lbdgraph.line.training import cosines
from lbdgraph.psi.space import Space
from lbdgraph.rankers import sums
from lbdgraph.rankers.traits import CHANNELS, CONCEPT_TRAITS, METRICS, Traits
from lbdgraph.scorers import topology
from lbdgraph.snapshot.snapshot import MARK_NAMES, Snapshot

PATHS_ATTENDED = 6  # of each candidate: its strongest
SIMPLE = [
    *(f"{channel} walks of {length}" for length in sums.LENGTHS for channel in CHANNELS),
    "common-neighbours",
    *(f"{metric}, {way}" for metric in METRICS for way in ("min, sum", "avg, sum", "min, max")),
    *(f"{mark} shared documents" for mark in MARK_NAMES),
    *(f"through documents{then}" for then in ("", ", then documents", ", then a link")),
    "l3",
    "neighbour-jaccard",
    "degree",
]
NAMES = [
    *SIMPLE,
    *(f"{name}, against the best" for name in SIMPLE),
    "line",
    "psi",
    *(f"{end}: {trait}" for end in ("source", "target") for trait in CONCEPT_TRAITS),
    "same type",
]
PATH_NAMES = [
    *(f"{name}, {way}" for way in ("sum", "difference") for name in (*CHANNELS, *METRICS, "years")),
    *(f"intermediate: {trait}" for trait in CONCEPT_TRAITS),
    "line, min",
    "line, max",
    "same year",
]
DATED = [name for name in (*NAMES, *PATH_NAMES) if "fresh" in name or "year" in name]


@dataclass(frozen=True, eq=False)
class Paths:
    numbers: Vectors  # (paths, PATH_NAMES)
    kinds: Indices  # (paths, 3) the two links' roles, and the intermediate's type


@dataclass(frozen=True, eq=False)
class Candidates:
    numbers: Vectors  # (candidates, NAMES)
    types: Indices  # (candidates, 2) the source's and its own
    counts: Offsets  # (candidates,) of its paths
    paths: Paths


@dataclass(frozen=True, eq=False)
class Inputs:
    snapshot: Snapshot
    traits: Traits
    line: Vectors
    psi: Words
    space: Space
    types: Indices  # (concepts,)
    roles: Indices  # the ranker's number for each of this snapshot's roles, and last for none

    def simple(self, source: int, candidates: Indices) -> Vectors:
        """(candidates, SIMPLE) scores that could rank by themselves."""
        found, degrees = (
            sums.around(self.snapshot, self.traits, source, candidates),
            self.snapshot.degrees,
        )
        shared, own = found[:, SIMPLE.index("common-neighbours")], degrees[candidates]
        l3 = topology.l3(self.snapshot, source)[candidates]
        overlap = shared / np.maximum(degrees[source] + own - shared, 1)
        return np.column_stack(
            [found, l3.astype(np.float32), overlap.astype(np.float32), own.astype(np.float32)]
        )

    def strongest(self, source: int, candidates: Indices) -> Offsets:
        return sums.strongest_paths(self.snapshot, self.traits, source, candidates, PATHS_ATTENDED)

    def candidates(
        self, source: int, candidates: Indices, simple: Vectors, best: Vectors, strongest: Offsets
    ) -> Candidates:
        """`best` is the highest of each simple score, over all of the source's candidates."""
        traits, types = self.traits.concepts, self.types[candidates]
        columns = [
            np.log(simple + 1e-6),
            np.sqrt(np.minimum(simple / (best + 1e-20), 1)),
            cosines(self.line, source, candidates),
            self.space.similarity(self.psi[source], self.psi, candidates).astype(np.float32),
            np.broadcast_to(traits[source], (len(candidates), traits.shape[1])),
            traits[candidates],
            types == self.types[source],
        ]
        firsts, seconds = strongest
        held = firsts != NONE
        ends = np.stack([np.full_like(types, self.types[source]), types], axis=1)
        return Candidates(
            np.column_stack(columns),
            ends,
            held.sum(axis=1),
            self._paths(firsts[held], seconds[held]),
        )

    def pace(self, source: int) -> float:
        """The logarithm of its recent links, which makes shares comparable between sources."""
        return float(self.traits.concepts[source, CONCEPT_TRAITS.index("fresh links within 3")])

    def between(self, source: int, intermediates: Indices, target: int) -> Paths:
        slots = self.snapshot.slots
        return self._paths(
            slots(source, intermediates), self.traits.reverse[slots(target, intermediates)]
        )

    def _paths(self, firsts: Offsets, seconds: Offsets) -> Paths:
        traits, snapshot = self.traits, self.snapshot
        one, other = (
            np.column_stack(
                [
                    np.log(traits.channels[slots] + 1e-6),
                    np.log(traits.metrics[slots] + 1e-4),
                    traits.ages[slots],
                ]
            )
            for slots in (firsts, seconds)
        )
        likeness = traits.cosines[firsts], traits.cosines[seconds]
        intermediates = snapshot.neighbours[firsts]
        columns = [
            one + other,
            abs(one - other),
            traits.concepts[intermediates],
            np.minimum(*likeness),
            np.maximum(*likeness),
            snapshot.first_years[firsts] == snapshot.first_years[seconds],
        ]
        kinds = [
            self.roles[traits.roles[firsts]],
            self.roles[traits.roles[seconds]],
            self.types[intermediates],
        ]
        return Paths(np.column_stack(columns), np.stack(kinds, axis=1))
