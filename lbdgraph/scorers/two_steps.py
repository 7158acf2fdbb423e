"""List the two-step paths to many targets at once, for the rankers that look at each."""

from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class TwoSteps:
    """In runs by target, and within each by intermediate."""

    counts: Offsets  # (targets,)
    firsts: Offsets  # (paths,) the slot of the link from the source
    seconds: Offsets  # (paths,) the slot of the link from the intermediate

    def concepts(self, snapshot: Snapshot, source: int) -> Indices:
        """(paths, 3)"""
        ends = snapshot.neighbours[self.firsts], snapshot.neighbours[self.seconds]
        return np.stack([np.full_like(ends[0], source), *ends], axis=1)


def paths_from(snapshot: Snapshot, source: int, candidates: Indices) -> TwoSteps:
    positions = np.full(len(snapshot), NONE, np.int32)
    positions[candidates] = np.arange(len(candidates))
    return TwoSteps(
        *_fan_out(
            snapshot.offsets,
            snapshot.neighbours,
            snapshot.departures(source),
            positions,
            len(candidates),
        )
    )


def paths_between(snapshot: Snapshot, pairs: Indices) -> tuple[Indices, Offsets]:
    """(pairs, 2) -> (paths, 3), with the offsets of each pair's."""
    return _meet(snapshot.offsets, snapshot.neighbours, np.ascontiguousarray(pairs))


@kernel
def _fan_out(
    offsets: Offsets, neighbours: Indices, departures: Offsets, positions: Indices, size: int
) -> tuple[Offsets, Offsets, Offsets]:
    counts = np.zeros(size, np.int64)
    for first in departures:
        for second in range(offsets[neighbours[first]], offsets[neighbours[first] + 1]):
            if positions[neighbours[second]] != NONE:
                counts[positions[neighbours[second]]] += 1
    free = np.cumsum(counts) - counts
    firsts, seconds = np.empty(counts.sum(), np.int64), np.empty(counts.sum(), np.int64)
    for first in departures:
        for second in range(offsets[neighbours[first]], offsets[neighbours[first] + 1]):
            at = positions[neighbours[second]]
            if at != NONE:
                firsts[free[at]], seconds[free[at]] = first, second
                free[at] += 1
    return counts, firsts, seconds


@kernel
def _meet(offsets: Offsets, neighbours: Indices, pairs: Indices) -> tuple[Indices, Offsets]:
    ends = np.zeros(len(pairs) + 1, np.int64)
    for filling in (False, True):  # the first pass only sizes the output
        paths, count = np.empty((ends[-1], 3), np.int32), 0
        for row in range(len(pairs)):
            a, c = pairs[row, 0], pairs[row, 1]
            i, j = offsets[a], offsets[c]
            while i < offsets[a + 1] and j < offsets[c + 1]:
                if neighbours[i] == neighbours[j]:
                    if filling:
                        paths[count, 0], paths[count, 1], paths[count, 2] = a, neighbours[i], c
                    count += 1
                i, j = i + (neighbours[i] <= neighbours[j]), j + (neighbours[j] <= neighbours[i])
            ends[row + 1] = count
    return paths, ends
