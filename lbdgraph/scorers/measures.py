"""Measures of one ranking against its gold, and what chance would give."""

from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Offsets, Scores
from lbdgraph.kernels import kernel
from lbdgraph.scorers.ranking import DECIMALS


@dataclass(frozen=True)
class Measures:
    """The last three are percentages."""

    mr: float
    mrr: float
    r_precision: float
    map: float


MR, MRR, R_PRECISION, MAP = range(4)


def measure(scores: Scores, gold: Offsets) -> Scores:
    """(scorers, candidates), positions of the gold -> (scorers, measures)."""
    return _measure(np.ascontiguousarray(scores).round(DECIMALS), gold)


def chance(candidates: int, gold: int) -> Scores:
    """The measures' expected values under a random order."""
    harmonic = (1 / np.arange(1, candidates + 1)).sum() / candidates
    others = (gold - 1) / max(candidates - 1, 1)
    return np.array(
        [
            (candidates + 1) / 2,
            100 * harmonic,
            100 * gold / candidates,
            100 * (others + (1 - others) * harmonic),
        ]
    )


@kernel
def _measure(scores: Scores, gold: Offsets) -> Scores:
    totals = np.zeros((len(scores), 4))
    for scorer in range(len(scores)):
        row = scores[scorer]
        for position in gold:
            score, above, level, gold_level = row[position], 0, 0, 0
            for candidate in range(len(row)):
                above += row[candidate] > score
                level += row[candidate] >= score
            for other in gold:
                gold_level += row[other] >= score
            rank = (above + 1 + level) // 2
            totals[scorer, MR] += rank
            totals[scorer, MRR] += 100 / rank
            totals[scorer, R_PRECISION] += 100 * (rank <= len(gold))
            totals[scorer, MAP] += 100 * gold_level / level
    return totals / len(gold)
