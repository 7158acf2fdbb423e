"""Weights for a linear blend of signals, fitted to the links that came next."""

from collections.abc import Sequence

import numpy as np

from lbdgraph.arrays import Offsets, Scores
from lbdgraph.scorers.measures import measure

_STEPS = np.array([0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 1, -1])
_ROUNDS = 2


def fit(queries: Sequence[tuple[Scores, Offsets]]) -> Scores:
    """From each query's signals (signals, candidates) and gold.

    Coordinate ascent on MAP itself, from the first signal alone. A step is taken only if its gain
    exceeds its standard error, so a graph with little to teach stays with that signal.
    """
    spread = np.mean([signals.std(axis=1) for signals, _ in queries], axis=0) + 1e-9
    moves = np.diag(1 / spread)
    weights = moves[0]
    for move in np.tile(moves, (_ROUNDS, 1)):
        trials = weights + _STEPS[:, None] * move
        precision = np.array([measure(trials @ signals, gold)[:, 3] for signals, gold in queries])
        gains = precision - precision[:, :1]
        weights = trials[np.argmax(gains.mean(axis=0) - gains.std(axis=0) / len(queries) ** 0.5)]
    return weights
