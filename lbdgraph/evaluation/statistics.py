"""How far a mean over queries can be trusted. Rows are scorers, and columns are queries."""

import numpy as np

from lbdgraph.arrays import Scores

DRAWS = 2000


def intervals(values: Scores, seed: int) -> Scores:
    """(scorers, 2) the 95% percentile-bootstrap interval of each mean."""
    random, size = np.random.default_rng(seed), values.shape[1]
    means = [
        values @ np.bincount(random.integers(size, size=size), minlength=size) / size
        for _ in range(DRAWS)
    ]
    return np.percentile(means, [2.5, 97.5], axis=0).T


def paired_test(values: Scores, baseline: Scores, seed: int) -> Scores:
    """Two-sided p-values, from giving each query's difference a random sign."""
    random, differences = np.random.default_rng(seed), values - baseline
    seen = abs(differences.sum(axis=1)) - 1e-9
    as_large = sum(
        abs(differences @ (2.0 * random.integers(2, size=len(baseline)) - 1)) >= seen
        for _ in range(DRAWS)
    )
    return (np.asarray(as_large) + 1) / (DRAWS + 1)
