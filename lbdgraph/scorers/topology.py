"""Scores from the shape of the graph alone. Each gives a number for every concept."""

from collections.abc import Callable

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Scores
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.snapshot import Snapshot


def common_neighbours(snapshot: Snapshot, source: int) -> Scores:
    return _through(snapshot, source, np.ones_like)


def adamic_adar(snapshot: Snapshot, source: int) -> Scores:
    return _through(snapshot, source, lambda degrees: 1 / np.log(np.maximum(degrees, 2)))


def resource_allocation(snapshot: Snapshot, source: int) -> Scores:
    return _through(snapshot, source, lambda degrees: 1 / degrees)


def neighbour_jaccard(snapshot: Snapshot, source: int) -> Scores:
    shared = common_neighbours(snapshot, source)
    return shared / np.maximum(snapshot.degrees[source] + snapshot.degrees - shared, 1)


def degree(snapshot: Snapshot, source: int) -> Scores:
    return snapshot.degrees.astype(np.float64)


def l3(snapshot: Snapshot, source: int) -> Scores:
    """Paths of length three, each over the root of the product of its inner degrees."""
    second = _through(snapshot, source, lambda degrees: degrees**-0.5)
    second[snapshot.barred] = 0
    inner = np.flatnonzero(second).astype(np.int32)
    return _spread(
        snapshot.offsets,
        snapshot.neighbours,
        inner,
        second[inner] / np.sqrt(snapshot.degrees[inner]),
    )


TOPOLOGY: dict[str, Callable[[Snapshot, int], Scores]] = {
    score.__name__.replace("_", "-"): score
    for score in (
        common_neighbours,
        adamic_adar,
        resource_allocation,
        neighbour_jaccard,
        degree,
        l3,
    )
}


def two_hop_candidates(snapshot: Snapshot, source: int, linked_too: bool = False) -> Indices:
    """The concepts two steps from the source, without those linked to it unless asked."""
    reached = common_neighbours(snapshot, source) > 0
    reached[snapshot.neighbours_of(source)], reached[source] = linked_too, False
    return np.flatnonzero(reached).astype(np.int32)


def _through(snapshot: Snapshot, source: int, worth: Callable[[Scores], Scores]) -> Scores:
    """Sum, over two-step paths, what the intermediate is worth given its degree."""
    intermediates = snapshot.neighbours[snapshot.departures(source)]
    amounts = worth(snapshot.degrees[intermediates].astype(np.float64))
    return _spread(snapshot.offsets, snapshot.neighbours, intermediates, amounts)


@kernel
def _spread(offsets: Offsets, neighbours: Indices, givers: Indices, amounts: Scores) -> Scores:
    """Each giver adds its amount to all its neighbours."""
    received = np.zeros(len(offsets) - 1)
    for i in range(len(givers)):
        amount = amounts[i]
        for neighbour in neighbours[offsets[givers[i]] : offsets[givers[i] + 1]]:
            received[np.uint32(neighbour)] += amount  # unsigned: no test for a negative index
    return received
