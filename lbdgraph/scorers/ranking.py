"""From scores to ranks."""

import numpy as np

from lbdgraph.arrays import Offsets, Scores

DECIMALS = 10  # scores that agree this far are tied


def ranks(scores: Scores) -> Offsets:
    """From 1 for the highest. Ties take the midpoint of their range, rounded down."""
    _, levels, tied = np.unique(-scores.round(DECIMALS), return_inverse=True, return_counts=True)
    return ((2 * np.cumsum(tied) - tied + 1) // 2)[levels]


def best(scores: Scores, top: int) -> Offsets:
    """The positions of the `top` highest (0 for all), with ties in their given order."""
    return np.argsort(-scores.round(DECIMALS), kind="stable")[: top or None]
