"""What happened next: the links that a later snapshot has and an earlier one lacks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lbdgraph.arrays import Indices, Offsets, offsets_of
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Future:
    """Concept i of the earlier snapshot gains gained[offsets[i] : offsets[i + 1]], ascending."""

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
        return cls(offsets_of(owners[known], len(earlier)), gained[known])

    @cached_property
    def sources(self) -> Indices:
        return np.flatnonzero(np.diff(self.offsets)).astype(np.int32)

    def gold(self, source: int, candidates: Indices) -> Offsets:
        """Which of the candidates, by position, the source gains."""
        gained = self.gained[self.offsets[source] : self.offsets[source + 1]]
        return np.flatnonzero(np.isin(candidates, gained))
