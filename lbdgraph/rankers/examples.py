"""Training examples, drawn from a snapshot alone."""

import numpy as np
from numpy.random import Generator

from lbdgraph.arrays import Indices
from lbdgraph.snapshot.snapshot import Snapshot

_TRIES = 20  # draws for each example wanted, since few paths may have linked ends


def links_and_others(snapshot: Snapshot, most: int, random: Generator) -> tuple[Indices, Indices]:
    """Links, and as many pairs that are two steps apart and not linked."""
    pairs = _paths(snapshot, 2 * most, random)[:, [0, 2]]
    others = pairs[~snapshot.linked(*pairs.T)][:most]
    slots = random.integers(max(len(snapshot.neighbours), 1), size=len(others))
    return np.stack([snapshot.owners[slots], snapshot.neighbours[slots]], axis=1), others


def closed_and_open_paths(
    snapshot: Snapshot, most: int, random: Generator
) -> tuple[Indices, Indices]:
    """As many paths whose ends are linked as paths whose ends are not, drawn the same way."""
    paths = _paths(snapshot, _TRIES * most, random)
    linked = snapshot.linked(paths[:, 0], paths[:, 2])
    count = min(most, linked.sum(), (~linked).sum())
    return paths[linked][:count], paths[~linked][:count]


def near_pairs(snapshot: Snapshot, most: int, random: Generator) -> Indices:
    """Pairs with a path between them. Concepts of few links count as much as they do as queries."""
    return _paths(snapshot, most, random, flatten=0.75)[:, [0, 2]]


def _paths(snapshot: Snapshot, most: int, random: Generator, flatten: float = 0) -> Indices:
    """Random two-step walks. They start in proportion to degree ** (1 - flatten)."""
    size = min(most, 100 * len(snapshot.neighbours))
    if not size:
        return np.empty((0, 3), np.int32)
    odds = snapshot.degrees ** (1.0 - flatten)
    walk = [random.choice(len(snapshot), size, p=odds / odds.sum()).astype(np.int32)]
    for _ in range(2):
        walk.append(
            snapshot.neighbours[
                snapshot.offsets[walk[-1]] + random.integers(snapshot.degrees[walk[-1]])
            ]
        )
    return np.stack(walk, axis=1)[walk[0] != walk[2]]
