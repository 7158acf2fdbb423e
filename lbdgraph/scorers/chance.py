"""How likely two concepts are to share so many neighbours, were links dealt out by degree alone."""

import math
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Scores
from lbdgraph.kernels import kernel
from lbdgraph.scorers.topology import common_neighbours
from lbdgraph.snapshot.snapshot import Snapshot

_ROUNDS = 300


@dataclass(frozen=True, eq=False)
class Null:
    """The configuration model: i and j are linked with odds x[i] * x[j], which keep each degree."""

    classes: Indices  # (concepts,) concepts of one degree share an x
    x: Scores  # (classes,)

    @classmethod
    def of(cls, snapshot: Snapshot) -> Null:
        degrees, classes, counts = np.unique(
            snapshot.degrees, return_inverse=True, return_counts=True
        )
        return cls(classes.astype(np.int32), _fit(degrees, counts))

    def p_values(self, snapshot: Snapshot, source: int, targets: Indices) -> Scores:
        """Given that they share one, as candidates do. Binomial tails err on the high side."""
        intermediates = snapshot.neighbours[snapshot.departures(source)]
        counts = np.bincount(self.classes[intermediates], minlength=len(self.x))
        odds = np.outer(self.x[self.classes[targets]], self.x[counts > 0])
        means = (odds / (1 + odds)) @ counts[counts > 0]
        most = np.minimum(snapshot.degrees[targets], len(intermediates))
        return _tails(common_neighbours(snapshot, source)[targets], means, most)


@kernel
def _fit(degrees: Offsets, counts: Offsets) -> Scores:
    x = degrees / math.sqrt(max((degrees * counts).sum(), 1))
    for _ in range(_ROUNDS):
        for i in range(len(x)):
            total = -x[i] / (1 + x[i] * x[i])
            for j in range(len(x)):
                total += counts[j] * x[j] / (1 + x[i] * x[j])
            x[i] = min(math.sqrt(x[i] * degrees[i] / max(total, 1e-30)), 1e8)
    return x


@kernel
def _tails(seen: Scores, means: Scores, most: Offsets) -> Scores:
    tails = np.ones(len(seen))
    for i in range(len(seen)):
        if seen[i] > 1 and seen[i] >= means[i] + 1:
            k, trials, p = seen[i], most[i], means[i] / most[i]
            term = math.exp(
                math.lgamma(trials + 1)
                - math.lgamma(k + 1)
                - math.lgamma(trials - k + 1)
                + k * math.log(p)
                + (trials - k) * math.log1p(-p)
            )
            total = 0.0
            while term > 1e-12 * total:
                total, term, k = total + term, term * (trials - k) / (k + 1) * p / (1 - p), k + 1
            tails[i] = min(total / -math.expm1(trials * math.log1p(-p)), 1.0)
    return tails
