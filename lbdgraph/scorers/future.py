"""What happened next: the links that a later snapshot has and an earlier one lacks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Indices, Offsets, offsets_of
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Query:
    source: int
    candidates: Indices
    gold: Offsets  # the positions of the candidates that it gained


@dataclass(frozen=True, eq=False)
class Future:
    """Concept i of the earlier snapshot gains gained[offsets[i] : offsets[i + 1]], ascending."""

    snapshot: Snapshot
    offsets: Offsets
    gained: Indices

    @classmethod
    def between(cls, earlier: Snapshot, later: Snapshot) -> "Future":
        assert earlier.as_of is not None
        number = np.full(len(later), -1, np.int32)
        number[np.searchsorted(later.members, earlier.members)] = np.arange(len(earlier))
        new = (later.first_years > earlier.as_of) & (later.first_years != UNDATED)
        owners, gained = number[later.owners[new]], number[later.neighbours[new]]
        known = (owners >= 0) & (gained >= 0)
        return cls(earlier, offsets_of(owners[known], len(earlier)), gained[known])

    def query(self, source: int) -> Query:
        candidates = two_hop_candidates(self.snapshot, source)
        gained = np.zeros(len(self.snapshot), bool)
        gained[self.gained[self.offsets[source] : self.offsets[source + 1]]] = True
        return Query(source, candidates, np.flatnonzero(gained[candidates]))

    def queries(self, seed: int) -> Iterator[Query]:
        """Those of the concepts that gain a link to one of their candidates, in a random order."""
        sources = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(self.offsets)))
        return (query for query in map(self.query, sources.tolist()) if len(query.gold))
