"""Answers come in families, so a candidate gains from the scores of those that are like it."""

from dataclasses import dataclass

import numpy as np

from lbdgraph.analogy.walks import Steps, pattern_of
from lbdgraph.arrays import NONE, Indices, Mask, Scores


@dataclass(frozen=True, eq=False)
class Kinship:
    """Two of the pool are kin by a step between them, or by like steps to a third concept."""

    pool: Indices
    ways: Indices  # (ways, 2) the roles of each one's steps
    scales: Scores  # (ways, pool) so that a large family does not win by its size

    @classmethod
    def of(cls, steps: Steps, pool: Indices, most: int) -> Kinship:
        """The ways in which the largest part of the pool has kin."""
        ways = np.array(
            [(role, last) for role, back in enumerate(steps.inverse) for last in (NONE, back)],
            np.int32,
        ).reshape(-1, 2)
        everyone = np.ones(len(pool))
        sizes = np.array([steps.among(pool, everyone, pattern_of(way)) for way in ways])
        counts = np.count_nonzero(sizes, axis=1)
        kept = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), most)]
        typical = sizes[kept].sum(axis=1, keepdims=True) / counts[kept, None]
        return cls(pool, ways[kept], (sizes[kept] + 0.01 * typical) ** -0.5)

    def lent(
        self, steps: Steps, source: int, scores: Scores, passable: Mask | None = None
    ) -> Scores:
        """(ways, pool) what each candidate's kin score. The source itself makes none kin."""
        inner = steps.inner(source, passable)
        lent = np.empty_like(self.scales)
        for row, (way, scale) in enumerate(zip(self.ways, self.scales)):
            lent[row] = scale * steps.among(self.pool, scale * scores, pattern_of(way), inner)
        return lent
