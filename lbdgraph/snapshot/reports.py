"""How firmly each link was reported, judged by the other links that its documents state."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lbdgraph.arrays import NONE, Indices, Offsets, Scores, order_by, run_starts
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.snapshot import Snapshot, freshness

# Each document starts as if it had five more links, 30% of them borne out.
_PRIOR_LINKS, USUALLY_BORNE_OUT = 5, 0.3
PARTS = ("bait", "fresh bait", "prey", "fresh prey", "prey among many")
_MANY = 20


@dataclass(frozen=True, eq=False)
class Reports:
    """A row for each link and each document that states it.

    An end's fan is all that the document links to it. In a pull-down the bait has a wide fan and
    each prey a narrow one, whichever way round the table has them.
    """

    snapshot: Snapshot
    slots: Offsets  # at the lower end
    documents: Indices
    freshness: Scores
    ends: Indices  # (2, rows)
    fans: Offsets  # (2, rows) their sizes

    @classmethod
    def of(cls, counting: Counting, snapshot: Snapshot) -> Reports:
        evidence = counting.evidence
        stated = counting.predications() & evidence.affirming[evidence.predications[1]]
        subjects, _, objects, documents = evidence.predications[:4].compress(stated, axis=1)
        positions = snapshot.positions(np.arange(len(evidence.keys), dtype=np.int32))
        ends = positions[np.stack([np.minimum(subjects, objects), np.maximum(subjects, objects)])]
        order = order_by(*ends, documents)
        ends, documents = ends[:, order], documents[order]
        slots = snapshot.find(*ends)
        kept = run_starts(slots, documents) & (slots != NONE)
        ends, documents = ends[:, kept], documents[kept]
        fans = _times_seen(ends.ravel(), np.tile(documents, 2)).reshape(ends.shape)
        fresh = freshness(evidence.years[documents], snapshot.document_years)
        return cls(snapshot, slots[kept], documents, fresh, ends, fans)

    def borne_out(self) -> Scores:
        """Each link's documents, weighed by the share of their links that others report too."""
        repeated = np.bincount(self.documents, self.snapshot.documents[self.slots] > 1)
        links = np.bincount(self.documents)
        shares = (repeated + _PRIOR_LINKS * USUALLY_BORNE_OUT) / (links + _PRIOR_LINKS)
        return self._summed(shares[self.documents]) + USUALLY_BORNE_OUT * self._unstated

    def narrowness(self) -> Scores:
        """Each link's documents, weighed down by the width of its two fans."""
        closeness = self.snapshot.closeness / self.snapshot.documents
        return self._summed(self.fans.prod(axis=0) ** -0.5) + closeness * self._unstated

    def parts(self) -> list[Scores]:
        """For each of PARTS, how often each concept has played it."""
        own, other = self.fans, self.fans[::-1]
        bait, prey = (own > 2 * other) / own, other > 2 * own
        return [
            np.bincount(self.ends.ravel(), times.ravel(), len(self.snapshot))
            for times in (
                bait,
                bait * self.freshness,
                prey,
                prey * self.freshness,
                prey & (other > _MANY),
            )
        ]

    def _summed(self, weights: np.ndarray | None) -> Scores:
        sums = np.bincount(self.slots, weights, len(self.snapshot.neighbours)).astype(np.float64)
        return sums + sums[self.snapshot.reverse]

    @cached_property
    def _unstated(self) -> Scores:
        """Each link's documents that merely mention both ends."""
        return self.snapshot.documents - self._summed(None)


def _times_seen(*columns: Indices) -> Offsets:
    """For each row, how many are the same as it."""
    order = order_by(*columns)
    starts = np.flatnonzero(run_starts(*(column[order] for column in columns)))
    counts, times = np.diff(starts, append=len(order)), np.empty(len(order), np.int64)
    times[order] = counts.repeat(counts)
    return times
