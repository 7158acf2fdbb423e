"""A snapshot's statements, as steps that can be taken from either end."""

from dataclasses import dataclass, replace

import numpy as np

from lbdgraph import spelling
from lbdgraph.arrays import Indices, Mask, Scores, order_by
from lbdgraph.errors import one_of
from lbdgraph.snapshot.snapshot import Snapshot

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
    def of(cls, snapshot: Snapshot) -> Predications:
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
            [spelling.CO_OCCURS],
            np.ones(1, bool),
            np.array(links)[:, snapshot.owners < snapshot.neighbours],
        )

    @property
    def roles(self) -> list[str]:
        return [name + ending for name in self.predicates for ending in ("", INVERSE)]

    @property
    def inverse(self) -> Indices:
        """Each role as the other end sees it."""
        return np.arange(len(self.roles), dtype=np.int32) ^ ~self.symmetric.repeat(2)

    def without(self, dropped: Mask) -> Predications:
        return replace(self, statements=self.statements.compress(~dropped, axis=1))

    def between(self, ones: Mask, others: Mask) -> Mask:
        """Marks the statements that join one set of concepts to another, either way round."""
        subjects, _, objects, _ = self.statements
        return (ones[subjects] & others[objects]) | (others[subjects] & ones[objects])

    def frequencies(self, size: int) -> Scores:
        """How many predications each concept is in."""
        subjects, _, objects, counts = self.statements
        both = np.bincount(subjects, counts, size) + np.bincount(
            objects, counts * (subjects != objects), size
        )
        return both.astype(np.float64)

    def number(self, predicate: str) -> int:
        return self.predicates.index(
            one_of(self.predicates, spelling.typed_predicate(predicate), "predicate")
        )

    def arrow(self, role: int) -> tuple[str, int]:
        """A role's predicate, and whether it points onward (1), back (-1) or neither way (0)."""
        return self.predicates[role // 2], 0 if self.symmetric[role // 2] else 1 - 2 * int(role % 2)

    def steps(self) -> Indices:
        """(4, 2 * distinct) concept, role, other end, times stated; sorted by concept."""
        subjects, predicates, objects, counts = self.statements
        forward = [subjects, 2 * predicates, objects, counts]
        backward = [objects, 2 * predicates + ~self.symmetric[predicates], subjects, counts]
        steps = np.hstack([forward, backward]).astype(np.int32, copy=False)
        return steps.take(order_by(steps[0]), axis=1)
