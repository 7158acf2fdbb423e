"""Path scores: aggregate the two links of each path, then accumulate a candidate's paths."""

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Scores
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.snapshot import Snapshot

AGGREGATORS = ("min", "avg", "max")
ACCUMULATORS = ("sum", "max")


def path_scores(snapshot: Snapshot, weights: Scores, source: int, candidates: Indices) -> Scores:
    """Every open baseline in one pass.

    (2 * links, metrics) -> (candidates, accumulators, aggregators, metrics); 0 without a path.
    """
    assert len(weights) == len(snapshot.neighbours)
    positions = np.full(len(snapshot), -1, np.int32)
    positions[candidates] = np.arange(len(candidates))
    scores = np.zeros((len(candidates), len(ACCUMULATORS), len(AGGREGATORS), weights.shape[1]))
    _accumulate(
        snapshot.offsets,
        snapshot.neighbours,
        weights,
        snapshot.departures(source),
        positions,
        scores,
    )
    return scores


def intermediate_scores(
    snapshot: Snapshot, weights: Scores, source: int, intermediates: Indices, target: int
) -> Scores:
    """Every closed baseline: (2 * links, metrics) -> (intermediates, aggregators, metrics)."""
    first, second = (weights[snapshot.slots(end, intermediates)] for end in (source, target))
    return np.stack(
        [np.minimum(first, second), (first + second) / 2, np.maximum(first, second)], axis=1
    )


@kernel
def _accumulate(
    offsets: Offsets,
    neighbours: Indices,
    weights: Scores,
    departures: Offsets,
    positions: Indices,
    scores: Scores,
) -> None:
    reached = np.zeros(len(scores), np.bool_)
    for first in departures:
        intermediate = neighbours[first]
        for second in range(offsets[intermediate], offsets[intermediate + 1]):
            at = positions[neighbours[second]]
            if at < 0:
                continue
            for metric in range(weights.shape[1]):
                x, y = weights[first, metric], weights[second, metric]
                for aggregator, path in enumerate((min(x, y), (x + y) / 2, max(x, y))):
                    scores[at, 0, aggregator, metric] += path
                    best = scores[at, 1, aggregator, metric]
                    scores[at, 1, aggregator, metric] = max(best, path) if reached[at] else path
            reached[at] = True
