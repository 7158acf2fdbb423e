"""Walks along predicates. A pattern is the roles of two or three steps, seen from the source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import NONE, Indices, Mask, Offsets, Scores, offsets_of, order_by
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.predications import Predications

Pattern = tuple[int, ...]
MOST_PATHS = 200_000  # listed between one pair; those through the smallest hubs come first


def pattern_of(roles: Indices) -> Pattern:
    """From a row that is padded with NONE."""
    return tuple(roles[roles != NONE].tolist())


@dataclass(frozen=True, eq=False)
class Steps:
    """Concept i's steps are offsets[i] to offsets[i + 1], sorted by role and then by other end."""

    offsets: Offsets  # (concepts + 1,)
    roles: Indices
    others: Indices
    weights: Scores  # the same in both directions
    inverse: Indices  # (roles,) each role as the other end sees it

    @classmethod
    def of(cls, predications: Predications, size: int, damping: float) -> Steps:
        """A step weighs less the more of its kind either end has, which keeps hubs from winning."""
        steps = predications.steps()
        owners, roles, others, times = steps.compress(steps[0] != steps[2], axis=1)
        count, inverse = len(predications.roles), predications.inverse
        here = owners.astype(np.int64) * count + roles
        degrees = np.bincount(here)
        crowding = degrees[here] * degrees[others.astype(np.int64) * count + inverse[roles]]
        order = order_by(owners, roles, others)
        weights = np.log2(1 + times) * crowding**-damping
        return cls(offsets_of(owners, size), roles[order], others[order], weights[order], inverse)

    def sums(
        self,
        source: int,
        patterns: Sequence[Pattern],
        candidates: Indices,
        passable: Mask | None = None,
    ) -> Scores:
        """(patterns, candidates) the summed weight of the paths that visit no concept twice."""
        inner = self.inner(source, passable)
        start = np.zeros(len(inner))
        start[source] = 1
        sums = np.empty((len(patterns), len(candidates)))
        reached: dict[Pattern, Scores] = {(): start}

        def along(pattern: Pattern) -> Scores:
            for length in range(1, len(pattern) + 1):
                if (part := pattern[:length]) not in reached:
                    reached[part] = _advance(*self._arrays, reached[part[:-1]], part[-1]) * inner
            return reached[pattern]

        for row, pattern in enumerate(patterns):
            sums[row] = _advance(*self._arrays, along(pattern[:-1]), pattern[-1])[candidates]
            if len(pattern) == 3:  # less the walks that go straight to the candidate, out and back
                direct = along(pattern[:1])[candidates]
                linked = np.flatnonzero(direct)
                out, back = pattern[1], int(self.inverse[pattern[2]])
                loops = direct[linked] * _loops(*self._arrays, candidates[linked], out, back, inner)
                sums[row, linked] = _less(sums[row, linked], loops)
        sums[:, candidates == source] = 0
        return sums

    def among(
        self, concepts: Indices, amounts: Scores, pattern: Pattern, inner: Mask | None = None
    ) -> Scores:
        """What each of the concepts gets from the others' amounts, along one or two steps."""
        start = np.zeros(len(self.offsets) - 1)
        start[concepts] = amounts
        reached = _advance(*self._arrays, start, pattern[0])
        if len(pattern) == 1:
            return reached[concepts]
        inner = np.ones(len(start), bool) if inner is None else inner
        loops = _loops(*self._arrays, concepts, pattern[0], int(self.inverse[pattern[1]]), inner)
        return _less(
            _advance(*self._arrays, reached * inner, pattern[1])[concepts], amounts * loops
        )

    def between(
        self, source: int, target: int, pattern: Pattern = (), passable: Mask | None = None
    ) -> tuple[Indices, Indices, Scores]:
        """The paths of one pair: their intermediates (paths, 2), roles (paths, 3) and weights."""
        inner = self.inner(source, passable)
        inner[target] = False
        firsts, lasts = (np.arange(*self.offsets[end : end + 2]) for end in (source, target))
        firsts, lasts = firsts[inner[self.others[firsts]]], lasts[inner[self.others[lasts]]]
        if pattern:
            firsts = firsts[self.roles[firsts] == pattern[0]]
            lasts = lasts[self.roles[lasts] == self.inverse[pattern[-1]]]
        ends = self.others[firsts]
        firsts = firsts[np.argsort(self.offsets[ends + 1] - self.offsets[ends], kind="stable")]
        lasts = lasts[np.argsort(self.others[lasts], kind="stable")]
        # The roles that a middle step may have; NONE stands for having no middle step.
        low, high = {0: (NONE, len(self.inverse)), 2: (NONE, 0)}.get(len(pattern)) or (
            pattern[1],
            pattern[1] + 1,
        )
        found = np.empty((MOST_PATHS, 3), np.int64)
        first, middle, last = found[: _meet(*self._arrays[:3], firsts, lasts, low, high, found)].T
        short, back = middle == NONE, self.inverse[self.roles[last]]
        concepts = [self.others[first], np.where(short, NONE, self.others[last])]
        roles = [
            self.roles[first],
            np.where(short, back, self.roles[middle]),
            np.where(short, NONE, back),
        ]
        weights = (
            self.weights[first] * np.where(short, 1, self.weights[middle]) * self.weights[last]
        )
        return np.stack(concepts, axis=1), np.stack(roles, axis=1), weights

    def roles_of(self, concept: int) -> Indices:
        return self.roles[self.offsets[concept] : self.offsets[concept + 1]]

    def backwards(self, pattern: Pattern) -> Pattern:
        return tuple(int(self.inverse[role]) for role in reversed(pattern))

    def inner(self, source: int, passable: Mask | None) -> Mask:
        """The concepts that a path from the source may go through."""
        inner = np.ones(len(self.offsets) - 1, bool) if passable is None else passable.copy()
        inner[source] = False
        return inner

    @property
    def _arrays(self) -> tuple[Offsets, Indices, Indices, Scores]:
        return self.offsets, self.roles, self.others, self.weights


def _less(sums: Scores, loops: Scores) -> Scores:
    """Exactly 0 where the loops are all there is, whatever the rounding."""
    return np.where(sums - loops > 1e-9 * loops, sums - loops, 0)


@kernel
def _first(offsets: Offsets, roles: Indices, concept: int, role: int) -> int:
    """The concept's first step with this role or a later one."""
    low, high = offsets[concept], offsets[concept + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if roles[middle] < role else (low, middle)
    return low


@kernel
def _advance(
    offsets: Offsets, roles: Indices, others: Indices, weights: Scores, here: Scores, role: int
) -> Scores:
    there = np.zeros(len(here))
    for concept in range(len(here)):
        if here[concept]:
            step = _first(offsets, roles, concept, role)
            while step < offsets[concept + 1] and roles[step] == role:
                there[others[step]] += here[concept] * weights[step]
                step += 1
    return there


@kernel
def _loops(
    offsets: Offsets,
    roles: Indices,
    others: Indices,
    weights: Scores,
    concepts: Indices,
    one: int,
    other: int,
    inner: Mask,
) -> Scores:
    """For each concept, the weight of the `inner` concepts that it reaches by both roles."""
    loops = np.zeros(len(concepts))
    for i in range(len(concepts)):
        a, a_end = (
            _first(offsets, roles, concepts[i], one),
            _first(offsets, roles, concepts[i], one + 1),
        )
        b, b_end = (
            _first(offsets, roles, concepts[i], other),
            _first(offsets, roles, concepts[i], other + 1),
        )
        while a < a_end and b < b_end:
            if others[a] == others[b] and inner[others[a]]:
                loops[i] += weights[a] * weights[b]
            a, b = a + (others[a] <= others[b]), b + (others[b] <= others[a])
    return loops


@kernel
def _meet(
    offsets: Offsets,
    roles: Indices,
    others: Indices,
    firsts: Offsets,
    lasts: Offsets,
    low: int,
    high: int,
    found: Offsets,
) -> int:
    """Fill `found` with each path's first, middle and last step, and return how many there are."""
    arrival = np.full(len(offsets) - 1, len(lasts))  # where each concept's steps start in `lasts`
    for i in range(len(lasts) - 1, -1, -1):
        arrival[others[lasts[i]]] = i
    count = 0
    for short in (True, False):
        for first in firsts:
            near = others[first]
            if short:
                middles = range(NONE, 0 if low == NONE else NONE)
            else:
                middles = range(
                    _first(offsets, roles, near, low), _first(offsets, roles, near, high)
                )
            for middle in middles:
                far = near if short else others[middle]
                i = arrival[far]
                while i < len(lasts) and others[lasts[i]] == far:
                    if count == len(found):
                        return count
                    found[count, 0], found[count, 1], found[count, 2] = first, middle, lasts[i]
                    count, i = count + 1, i + 1
    return count
