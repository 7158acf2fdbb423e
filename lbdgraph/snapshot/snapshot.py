"""The graph as of one year."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lbdgraph.arrays import (
    NONE,
    Indices,
    Mask,
    Offsets,
    Scores,
    Vectors,
    Words,
    Years,
    offsets_of,
    order_by,
)
from lbdgraph.snapshot.evidence import UNDATED

_OF_LINKS = ("neighbours", "together", "documents", "first_years", "marks")
MARK_NAMES = ("close", "fresh", "fresh close")
_FADING = 0.6  # what a year leaves of a document's freshness


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Concept i has neighbours[offsets[i] : offsets[i + 1]], and each link is held both ways.

    It holds only the concepts that had evidence by then, numbered afresh, so not even the size of
    an array tells of later years.
    """

    as_of: int | None
    members: Indices  # (concepts,) ascending positions in the whole graph's evidence
    keys: Words  # (concepts,)
    offsets: Offsets  # (concepts + 1,)
    neighbours: Indices  # (2 * links,) ascending within each concept
    together: Indices  # (2 * links,) contexts that hold the link
    documents: Indices  # (2 * links,)
    first_years: Years  # (2 * links,)
    marks: Vectors  # (2 * links, MARK_NAMES) summed over the documents that hold the link
    occurrences: Indices  # (concepts,) contexts that hold the concept
    contexts: int
    counts_sentences: bool
    # Concept i is in the documents held[held_offsets[i] : held_offsets[i + 1]], numbered afresh.
    held_offsets: Offsets
    held: Indices
    document_years: Years
    undated: int  # documents left out for want of a year
    predicates: list[str]
    symmetric: Mask  # (predicates,)
    statements: Indices  # (4, distinct) subject, predicate, object, times stated; none negated
    allowed: Mask | None = None  # (concepts,) those that a path may go through, if not all

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def degrees(self) -> Offsets:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Indices:
        """(2 * links,) the concept in whose row each neighbour stands."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    @property
    def closeness(self) -> Vectors:
        """(2 * links,) 1 for each document of just two concepts, and far less for a screen."""
        return self.marks[:, MARK_NAMES.index("close")]

    def row(self, concept: int) -> slice:
        return slice(self.offsets[concept], self.offsets[concept + 1])

    def neighbours_of(self, concept: int) -> Indices:
        return self.neighbours[self.row(concept)]

    def slots(self, concept: int, neighbours: Indices) -> Offsets:
        """Where the links from a concept to some of its neighbours stand."""
        return self.offsets[concept] + np.searchsorted(self.neighbours_of(concept), neighbours)

    def intermediates(self, source: int, target: int) -> Indices:
        return np.intersect1d(
            self.neighbours[self.departures(source)], self.neighbours_of(target), assume_unique=True
        )

    def keeping(self, slots: Mask) -> Snapshot:
        """With only some links, marked at both their ends, and the statements along those."""
        kept = np.append(slots, False)[self.find(self.statements[0], self.statements[2])]
        return replace(
            self,
            offsets=offsets_of(self.owners[slots], len(self)),
            statements=self.statements[:, kept],
            **{name: getattr(self, name)[slots] for name in _OF_LINKS},
        )

    def departures(self, source: int) -> Offsets:
        """The slots of the links by which paths may leave a concept."""
        slots = np.arange(*self.offsets[source : source + 2])
        return slots if self.allowed is None else slots[self.allowed[self.neighbours[slots]]]

    @cached_property
    def passable(self) -> Mask:
        return np.ones(len(self), bool) if self.allowed is None else self.allowed

    @cached_property
    def barred(self) -> Offsets:
        return np.flatnonzero(~self.passable)

    def find(self, ones: Indices, others: Indices) -> Offsets:
        """The slot of each pair's link, or NONE."""
        wanted = ones.astype(np.int64) << 32 | others
        slots = np.searchsorted(self._pairs, wanted)
        return np.where(self._pairs[slots] == wanted, slots, NONE)

    def linked(self, ones: Indices, others: Indices) -> Mask:
        return self.find(ones, others) != NONE

    @cached_property
    def reverse(self) -> Offsets:
        """(2 * links,) the slot of the same link from its other end."""
        return order_by(self.neighbours).astype(np.int64)

    @cached_property
    def _pairs(self) -> Offsets:
        return np.append(
            self.owners.astype(np.int64) << 32 | self.neighbours, np.iinfo(np.int64).max
        )

    def first_year(self, member: int, other: int) -> int | None:
        """When two concepts of the whole graph were first linked (perhaps UNDATED), if they are."""
        concept, neighbour = self.positions(np.array([member, other]))
        if NONE in (concept, neighbour):
            return None
        slot = self.slots(concept, neighbour)
        linked = slot < self.offsets[concept + 1] and self.neighbours[slot] == neighbour
        return int(self.first_years[slot]) if linked else None

    def positions(self, members: Indices) -> Indices:
        """This snapshot's numbers for concepts of the whole graph; NONE for those it lacks."""
        at = np.searchsorted(self.members, np.asarray(members, np.int32))
        found = self.members.take(at, mode="clip") == members if len(self) else False
        return np.where(found, at, NONE).astype(np.int32)


def ages(years: Years, among: Years) -> Offsets:
    """In years before the last of `among`. What is undated counts as old."""
    last = int(among[among != UNDATED].max(initial=0))
    return np.where(years == UNDATED, 20, last - years.astype(np.int64))


def freshness(years: Years, among: Years) -> Scores:
    return _FADING ** np.minimum(ages(years, among), 20)


def document_marks(sizes: Offsets, years: Years) -> Vectors:
    """How close a tie each document makes (a screen's is loose), how fresh a one, and both."""
    close, fresh = 1 / np.maximum(sizes - 1, 1), freshness(years, years)
    return np.stack([close, fresh, close * fresh], axis=1, dtype=np.float32)
