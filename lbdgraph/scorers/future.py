"""What happened next: the links that a later snapshot has and an earlier one lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lbdgraph.arrays import (
    NONE,
    Indices,
    Offsets,
    Vectors,
    Years,
    distinct,
    offsets_of,
    order_by,
    ragged_rows,
)
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.evidence import CROWD, UNDATED, Evidence
from lbdgraph.snapshot.snapshot import Snapshot

HALVES = ("development", "test")


@dataclass(frozen=True, eq=False)
class Query:
    source: int
    candidates: Indices
    gold: Offsets  # positions among the candidates
    target: int | None = None  # in closed discovery


@dataclass(frozen=True, eq=False)
class Future:
    """Concept i of the earlier snapshot gains gained[offsets[i] : offsets[i + 1]], ascending."""

    snapshot: Snapshot
    offsets: Offsets
    gained: Indices
    # In step with `gained`:
    years: Years
    closeness: Vectors

    @classmethod
    def between(cls, earlier: Snapshot, later: Snapshot, half: str | None = None) -> Future:
        assert earlier.as_of is not None
        new = np.flatnonzero((later.first_years > earlier.as_of) & (later.first_years != UNDATED))
        if half:  # by a bit of the ids' hashes, so that a link stays in its half whatever is loaded
            hashes = later.keys[later.owners[new]] + later.keys[later.neighbours[new]]
            new = new[hashes >> np.uint64(63) == HALVES.index(half)]
        return cls._of(earlier, later, new)

    @classmethod
    def lacking(cls, part: Snapshot, whole: Snapshot) -> Future:
        """The links that are hidden from a part, as if they formed the year after it."""
        assert part.as_of is not None
        number = whole.positions(part.members)
        hidden = np.ones(len(whole.neighbours), bool)
        hidden[whole.find(number[part.owners], number[part.neighbours])] = False
        future = cls._of(part, whole, np.flatnonzero(hidden))
        return replace(future, years=np.full_like(future.years, part.as_of + 1))

    @classmethod
    def _of(cls, earlier: Snapshot, later: Snapshot, slots: Offsets) -> Future:
        number = earlier.positions(later.members)
        ones, others = number[later.owners[slots]], number[later.neighbours[slots]]
        kept = (ones != NONE) & (others != NONE)
        offsets, slots = offsets_of(ones[kept], len(earlier)), slots[kept]
        return cls(earlier, offsets, others[kept], later.first_years[slots], later.closeness[slots])

    def query(self, source: int) -> Query:
        candidates = two_hop_candidates(self.snapshot, source)
        gained = np.zeros(len(self.snapshot), bool)
        gained[self.gained[self.offsets[source] : self.offsets[source + 1]]] = True
        return Query(source, candidates, np.flatnonzero(gained[candidates]))

    def closeness_of(self, query: Query) -> Vectors:
        """In step with its gold."""
        own = slice(*self.offsets[query.source : query.source + 2])
        return self.closeness[own][np.searchsorted(self.gained[own], query.candidates[query.gold])]

    def anyone(self, seed: int) -> list[int]:
        """The concepts that have a link, whether they gain one or not, in a random order."""
        linked = np.flatnonzero(self.snapshot.degrees)
        return np.random.default_rng(seed).permutation(linked).tolist()

    def queries(self, seed: int) -> Iterator[Query]:
        """Those of the concepts that gain a link to one of their candidates, in a random order."""
        sources = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(self.offsets)))
        return (query for query in map(self.query, sources.tolist()) if len(query.gold))

    def closed_queries(self, evidence: Evidence, seed: int) -> Iterator[Query]:
        """The pairs that gain a link, in a random order.

        The gold is the intermediates that the link's first documents speak of too. A pair with no
        gold, or nothing else, is passed over.
        """
        owners = np.repeat(np.arange(len(self.snapshot)), np.diff(self.offsets))
        documents = _LaterDocuments(evidence, self.snapshot)
        for slot in np.random.default_rng(seed).permutation(np.flatnonzero(owners < self.gained)):
            source, target = int(owners[slot]), int(self.gained[slot])
            intermediates = self.snapshot.intermediates(source, target)
            if len(intermediates) > 1:
                beside = documents.concepts_beside(source, target, int(self.years[slot]))
                gold = np.flatnonzero(np.isin(intermediates, beside))
                if 0 < len(gold) < len(intermediates):
                    yield Query(source, intermediates, gold, target)


@dataclass(frozen=True, eq=False)
class _LaterDocuments:
    """Which of a snapshot's concepts each later document holds. Large screens explain nothing."""

    evidence: Evidence
    snapshot: Snapshot

    @cached_property
    def _holding(self) -> tuple[Offsets, Indices, Offsets, Indices]:
        evidence, stated = self.evidence, self.evidence.predications
        concepts, documents = np.hstack([stated[[0, 3]], stated[[2, 3]], evidence.mentions[:2]])
        later = (evidence.years > (self.snapshot.as_of or 0)) & ~evidence.retracted
        pairs = distinct((documents.astype(np.int64) << 32 | concepts)[later[documents]])
        positions = self.snapshot.positions(np.arange(len(evidence.keys), dtype=np.int32))
        documents, concepts = (pairs >> 32).astype(np.int32), positions[pairs.astype(np.int32)]
        kept = (np.bincount(documents)[documents] <= CROWD) & (concepts != NONE)
        documents, concepts = documents[kept], concepts[kept]
        by_concept = documents[order_by(concepts)]
        return (
            offsets_of(documents, len(later)),
            concepts,
            offsets_of(concepts, len(self.snapshot)),
            by_concept,
        )

    def concepts_beside(self, one: int, other: int, year: int) -> Indices:
        starts, concepts, offsets, documents = self._holding
        ones, others = (documents[offsets[end] : offsets[end + 1]] for end in (one, other))
        shared = np.intersect1d(ones, others, assume_unique=True)
        return concepts[ragged_rows(starts, shared[self.evidence.years[shared] == year])]
