"""A snapshot's statements, as steps that can be taken from either end."""

from dataclasses import dataclass, replace

import numpy as np

from lbdgraph.arrays import Indices, Mask
from lbdgraph.snapshot.snapshot import Snapshot
from lbdgraph.spelling import CO_OCCURS

INVERSE = "-INV"


@dataclass(frozen=True, eq=False)
class Predications:
    """A role is a predicate as one end sees it: 2p from its subject, 2p + 1 from its object.

    Both ends of a symmetric predicate see 2p.
    """

    predicates: list[str]
    symmetric: Mask  # (predicates,)
    statements: Indices  # (4, distinct) subject, predicate, object, times stated

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Predications":
        """Co-occurrence stands in as a predicate where a graph has no others."""
        if snapshot.predicates:
            return cls(snapshot.predicates, snapshot.symmetric, snapshot.statements)
        links = [
            snapshot.owners,
            np.zeros_like(snapshot.owners),
            snapshot.neighbours,
            snapshot.documents,
        ]
        return cls(
            [CO_OCCURS], np.ones(1, bool), np.array(links)[:, snapshot.owners < snapshot.neighbours]
        )

    @property
    def roles(self) -> list[str]:
        return [name + ending for name in self.predicates for ending in ("", INVERSE)]

    @property
    def inverse(self) -> Indices:
        """Each role as the other end sees it."""
        return np.arange(len(self.roles), dtype=np.int32) ^ ~self.symmetric.repeat(2)

    def without(self, dropped: Mask) -> "Predications":
        return replace(self, statements=self.statements[:, ~dropped])

    def steps(self) -> Indices:
        """(4, 2 * distinct) concept, role, other end, times stated; sorted by concept."""
        subjects, predicates, objects, counts = self.statements
        forward = [subjects, 2 * predicates, objects, counts]
        backward = [objects, 2 * predicates + ~self.symmetric[predicates], subjects, counts]
        steps = np.hstack([forward, backward]).astype(np.int32, copy=False)
        return steps.take(np.argsort(steps[0], kind="stable"), axis=1)
