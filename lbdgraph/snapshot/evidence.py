"""Everything a graph holds, of all years, as arrays."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import NONE, Indices, Mask, Offsets, Words, Years
from lbdgraph.spelling import NEGATED

UNDATED = 32767  # later than any as-of year
NO_SENTENCE = NONE
CROWD = 200  # a document with more concepts makes no co-occurrences


@dataclass(frozen=True, eq=False)
class Evidence:
    """Concepts, predicates, documents and sentences are numbered by their sorted ids."""

    concepts: pa.Table  # id, name, symbol, types, groups, and all else that a node shows
    names: pa.Table  # key (in lower case), text, concept, tier (id, name, synonym, bare id)
    identity: pa.Table  # claimed, id: the concept that each id in the batches stands for
    wording: pa.Table  # concept, text, times: what authors call it
    keys: Words  # (concepts,) a hash of each id
    predicates: list[str]
    symmetric: list[str]
    documents: pa.Table  # id, title, publication_type, alone (a row that names no document)
    sentences: pa.Table  # text
    years: Years  # (documents,)
    retracted: Mask  # (documents,)
    crowded: Mask  # (documents,)
    # These two are sorted by context.
    predications: Indices  # (6, rows) subject, predicate, object, document, sentence, quality
    mentions: Indices  # (4, rows) concept, document, sentence, quality
    quality: pa.Table  # system, species, score, batches
    by_pair: Indices  # the unretracted predications, by lower end, higher end, statement and year
    pair_offsets: Offsets  # (concepts + 1,)
    mentioning: Indices  # each concept's documents that make co-occurrences, ascending
    mentioning_offsets: Offsets  # (concepts + 1,)
    weights: pa.Table  # ready-made: one, other, metric, year, by_year (from that year on)

    @property
    def affirming(self) -> Mask:
        """(predicates,) those that are no negation."""
        return np.array([not name.startswith(NEGATED) for name in self.predicates], bool)

    def among(self, documents: pa.Array | None) -> Mask:
        """Marks the documents that have these ids; all of them for None."""
        if documents is None:
            return np.ones(len(self.years), bool)
        return np.asarray(pc.is_in(self.documents["id"], documents))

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
        concepts, _, sentences = self.mentions[:3, slice(*bounds)]
        both = np.intersect1d(sentences[concepts == one], sentences[concepts == other]).tolist()
        return next(
            (s for s in both if s != NO_SENTENCE and self.sentences["text"][s].is_valid),
            NO_SENTENCE,
        )


def numbers_in(ids: pa.Array | pa.ChunkedArray, some: pa.Array | pa.ChunkedArray) -> Indices:
    """Where each of some ids stands among all of them, or NONE."""
    return np.asarray(pc.index_in(some, ids).fill_null(NONE))


def last_year(as_of: int | None) -> int:
    """Evidence counts if its year is at most this."""
    return UNDATED if as_of is None else max(min(as_of, UNDATED - 1), 0)


def id_keys(ids: Iterable[str]) -> Words:
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=8).digest() for id_ in ids)
    return np.frombuffer(digests, "<u8").astype(np.uint64)
