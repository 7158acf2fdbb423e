"""Infer, from pairs known to be related, the dual-predicate paths that join them."""

from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Words, threaded
from lbdgraph.psi.encoding import role_vectors
from lbdgraph.psi.settings import PsiSettings
from lbdgraph.psi.space import Space
from lbdgraph.snapshot.predications import Predications

COLLECTIVE_PATHS, COLLECTIVE_THRESHOLD = 5, 1.0  # the paper's; the threshold is in SDs
MOST_SPANNING = 100  # cues of one example; orthogonalising takes their number squared
_CUES_A_TASK = 256


@dataclass(frozen=True, eq=False)
class CuePaths:
    """The best first. Each end of a path reaches its intermediate by a role of its own."""

    roles: Indices  # (paths, 2) the source's and the target's
    vectors: Words  # (paths, words)
    counts: Offsets  # (paths,) the cues that resemble each

    def __len__(self) -> int:
        return len(self.roles)


@dataclass(frozen=True, eq=False)
class DualPaths:
    """Every path that a space can tell apart."""

    space: Space
    roles: Indices  # (paths, 2)
    vectors: Words

    @classmethod
    def of(cls, predications: Predications, settings: PsiSettings) -> DualPaths:
        space, elemental = settings.vector_space(), role_vectors(predications, settings)
        forward = 2 * np.flatnonzero(np.bincount(predications.statements[1]))
        used = np.union1d(forward, predications.inverse[forward])
        pairs = (combinations if space.self_inverse else permutations)(used, 2)
        roles = np.array(list(pairs), np.int32).reshape(-1, 2)
        return cls(space, roles, space.release(elemental[roles[:, 0]], elemental[roles[:, 1]]))

    def collective(self, semantic: Words, cues: Indices) -> CuePaths:
        """The paths that most cues resemble. A cue is a source and its target: (cues, 2)."""
        counts = self._counts(semantic, cues)
        order = np.argsort(-counts, kind="stable")[:COLLECTIVE_PATHS]
        return self._chosen(order[counts[order] > 0], counts)

    def individual(self, semantic: Words, cues: Indices) -> CuePaths:
        """The paths that lie in the subspace of one example's cues."""
        spanning = np.random.default_rng(0).permutation(cues)[:MOST_SPANNING]
        strength = self.space.span(self._joining(semantic, spanning), self.vectors)
        order = np.argsort(-strength, kind="stable")
        passed = order[strength[order] > self.space.individual_threshold]
        return self._chosen(passed, self._counts(semantic, cues))

    def _counts(self, semantic: Words, cues: Indices) -> Offsets:
        def count(start: int) -> Offsets:
            joining = self._joining(semantic, cues[start : start + _CUES_A_TASK])
            deviations = self.space.similarity(joining, self.vectors) / self.space.deviation
            return (deviations > COLLECTIVE_THRESHOLD).sum(axis=0)

        return np.sum(list(threaded(count, range(0, len(cues), _CUES_A_TASK))), axis=0)

    def _joining(self, semantic: Words, cues: Indices) -> Words:
        return self.space.release(semantic[cues[:, 0]], semantic[cues[:, 1]])

    def _chosen(self, paths: Offsets, counts: Offsets) -> CuePaths:
        return CuePaths(self.roles[paths], self.vectors[paths], counts[paths])
