"""Paths of three steps. There can be billions, so the weakest are left out past a budget."""

import numpy as np

from lbdgraph.arrays import NONE, Indices, Mask, Offsets, Scores, ragged_rows
from lbdgraph.kernels import kernel
from lbdgraph.scorers.paths import ACCUMULATORS, AGGREGATORS
from lbdgraph.snapshot.snapshot import Snapshot

MOST_PATHS = 30_000_000  # from one source


def within_three(snapshot: Snapshot, source: int) -> Indices:
    """The concepts that a path of up to three steps reaches."""
    reached = np.zeros(len(snapshot), bool)
    reached[snapshot.neighbours_of(source)] = True
    for _ in range(2):
        inner = reached.copy()
        inner[snapshot.barred] = inner[source] = False
        reached[snapshot.neighbours[inner[snapshot.owners]]] = True
    reached[source] = False
    return np.flatnonzero(reached).astype(np.int32)


def aggregated(weights: Scores, slots: Offsets, aggregator: str) -> Scores:
    """From (paths, 3) slots, with NONE for the link that a short path lacks."""
    links = np.where(slots == NONE, np.nan, weights[slots])
    return {"min": np.nanmin, "avg": np.nanmean, "max": np.nanmax}[aggregator](links, axis=1)  # type: ignore[operator]


def three_step_scores(
    snapshot: Snapshot, weights: Scores, source: int, aggregator: str, accumulator: str
) -> tuple[Scores, Mask]:
    """For every concept, its accumulated paths of three steps, and whether it has any."""
    departures = snapshot.departures(source)
    near = snapshot.neighbours[departures]
    firsts, seconds = (
        np.repeat(departures, snapshot.degrees[near]),
        ragged_rows(snapshot.offsets, near),
    )
    inner = snapshot.passable[snapshot.neighbours[seconds]] & (
        snapshot.neighbours[seconds] != source
    )
    firsts, seconds = firsts[inner], seconds[inner]
    onward = snapshot.degrees[snapshot.neighbours[seconds]]
    if onward.sum() > MOST_PATHS:
        order = np.argsort(-np.minimum(weights[firsts], weights[seconds]), kind="stable")
        order = order[np.cumsum(onward[order]) <= MOST_PATHS]
        firsts, seconds = firsts[order], seconds[order]
    ways = AGGREGATORS.index(aggregator), ACCUMULATORS.index(accumulator)
    return _extend(snapshot.offsets, snapshot.neighbours, weights, firsts, seconds, *ways)


@kernel
def _extend(
    offsets: Offsets,
    neighbours: Indices,
    weights: Scores,
    firsts: Offsets,
    seconds: Offsets,
    aggregator: int,
    accumulator: int,
) -> tuple[Scores, Mask]:
    scores, reached = np.zeros(len(offsets) - 1), np.zeros(len(offsets) - 1, np.bool_)
    for i in range(len(firsts)):
        x, y, far = weights[firsts[i]], weights[seconds[i]], neighbours[seconds[i]]
        for third in range(offsets[far], offsets[far + 1]):
            target, z = neighbours[third], weights[third]
            if target != neighbours[firsts[i]]:
                path = (min(x, y, z), (x + y + z) / 3, max(x, y, z))[aggregator]
                if accumulator == 0 or not reached[target]:
                    scores[target] += path
                else:
                    scores[target] = max(scores[target], path)
                reached[target] = True
    return scores, reached
