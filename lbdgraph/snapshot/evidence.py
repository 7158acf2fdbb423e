"""Everything a graph holds, of all years, as arrays."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lbdgraph.arrays import Indices, Mask, Offsets, Words, Years, offsets_of

UNDATED = 32767  # later than any as-of year
NO_SENTENCE = -1
CROWD = 200  # a document with more concepts makes no co-occurrences


@dataclass(frozen=True, eq=False)
class Evidence:
    """Concepts, predicates, documents and sentences are numbered by their sorted ids."""

    concepts: pa.Table  # id, name, symbol, types, groups, species, tree, generic, documents
    names: pa.Table  # key (in lower case), text, concept, tier (id, name, synonym, bare id)
    keys: Words  # (concepts,) a hash of each id
    predicates: list[str]
    symmetric: list[str]
    documents: pa.Table  # id, title, publication_type
    sentences: pa.Table  # text
    years: Years  # (documents,)
    retracted: Mask  # (documents,)
    crowded: Mask  # (documents,)
    predications: Indices  # (5, rows) subject, predicate, object, document, sentence; by context
    quality: pa.Table  # system, species, score: in step with the predications
    by_pair: Indices  # their rows, as `pair_index` orders them
    pair_offsets: Offsets  # (concepts + 1,)
    mentions: Indices  # (3, rows) concept, document, sentence; by context
    mentioning: Indices  # each concept's documents that make co-occurrences, ascending
    mentioning_offsets: Offsets  # (concepts + 1,)
    weights: pa.Table  # ready-made: one, other, metric, year, by_year (from that year on)

    def co_mentions(self, one: int, other: int) -> Indices:
        """The documents in which two concepts co-occur, oldest first."""
        rows = (self.mentioning[slice(*self.mentioning_offsets[c : c + 2])] for c in (one, other))
        few, many = sorted(rows, key=len)
        shared = few[many.take(np.searchsorted(many, few), mode="clip") == few]
        return shared[np.argsort(self.years[shared], kind="stable")]

    def stated_between(self, one: int, other: int) -> Indices:
        """The rows of the predications that join two concepts."""
        low, high = sorted((one, other))
        rows = self.by_pair[self.pair_offsets[low] : self.pair_offsets[low + 1]]

        def higher_end(row: int) -> int:
            return max(self.predications[0, row], self.predications[2, row])

        return rows[
            bisect_left(rows, high, key=higher_end) : bisect_right(rows, high, key=higher_end)
        ]

    def sentence_with(self, document: int, one: int, other: int) -> int:
        """A document's first sentence that mentions both, or NO_SENTENCE."""
        bounds = np.searchsorted(self.mentions[1], np.array([document, document + 1], np.int32))
        concepts, _, sentences = self.mentions[:, slice(*bounds)]
        both = np.intersect1d(sentences[concepts == one], sentences[concepts == other]).tolist()
        return next(
            (s for s in both if s != NO_SENTENCE and self.sentences["text"][s].is_valid),
            NO_SENTENCE,
        )


def pair_index(
    predications: Indices, years: Indices, retracted: Mask, size: int
) -> tuple[Indices, Offsets]:
    """The unretracted rows by lower end, higher end and statement, then as Neo4j lists them."""
    subjects, predicates, objects, documents, _ = predications
    rows = np.flatnonzero(~retracted[documents]).astype(np.int32)
    rows = rows[np.argsort(years[documents[rows]].astype(np.int16), kind="stable")]
    low, high = np.minimum(subjects, objects), np.maximum(subjects, objects)
    statement = (low.astype(np.int64) * size + high) * 2 + (subjects > objects)
    statement = statement * (predicates.max(initial=0) + 1) + predicates
    return rows[np.argsort(statement[rows], kind="stable")], offsets_of(low[rows], size)


def last_year(as_of: int | None) -> int:
    """Evidence counts if its year is at most this."""
    return UNDATED if as_of is None else max(min(as_of, UNDATED - 1), 0)


def id_keys(ids: Iterable[str]) -> Words:
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=8).digest() for id_ in ids)
    return np.frombuffer(digests, "<u8").astype(np.uint64)
