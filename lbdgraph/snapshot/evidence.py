"""Everything a graph holds, of all years, as arrays."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lbdgraph.arrays import Indices, Mask, Offsets, Words, Years

UNDATED = 32767  # later than any as-of year
NO_SENTENCE = -1
CROWD = 200  # a document with more concepts makes no co-occurrences


@dataclass(frozen=True, eq=False)
class Evidence:
    """Concepts, predicates, documents and sentences are numbered by their sorted ids."""

    concepts: pa.Table  # id, name, symbol, types, groups, species, documents
    names: pa.Table  # key (in lower case), text, concept, tier (id, name, synonym, bare id)
    keys: Words  # (concepts,) a hash of each id
    predicates: list[str]
    symmetric: list[str]
    documents: pa.Table  # id
    years: Years  # (documents,)
    retracted: Mask  # (documents,)
    crowded: Mask  # (documents,)
    predications: Indices  # (5, rows) subject, predicate, object, document, sentence; by context
    mentions: Indices  # (3, rows) concept, document, sentence; by context
    mentioning: Indices  # each concept's documents that make co-occurrences, ascending
    mentioning_offsets: Offsets  # (concepts + 1,)
    weights: pa.Table  # ready-made: one, other, metric, year, by_year (from that year on)

    def co_mentions(self, one: int, other: int, as_of: int | None) -> Indices:
        """The documents in which two concepts co-occur, oldest first."""
        rows = (self.mentioning[slice(*self.mentioning_offsets[c : c + 2])] for c in (one, other))
        few, many = sorted(rows, key=len)
        shared = few[many.take(np.searchsorted(many, few), mode="clip") == few]
        shared = shared[self.years[shared] <= last_year(as_of)]
        return shared[np.argsort(self.years[shared], kind="stable")]


def last_year(as_of: int | None) -> int:
    """Evidence counts if its year is at most this."""
    return UNDATED if as_of is None else max(min(as_of, UNDATED - 1), 0)


def id_keys(ids: Iterable[str]) -> Words:
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=8).digest() for id_ in ids)
    return np.frombuffer(digests, "<u8").astype(np.uint64)
