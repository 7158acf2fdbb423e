"""Everything a graph holds, of all years, as arrays."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lbdgraph.arrays import Indices, Mask, Words, Years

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
    years: Years  # (documents,)
    retracted: Mask  # (documents,)
    predications: Indices  # (5, rows) subject, predicate, object, document, sentence; by context
    mentions: Indices  # (3, rows) concept, document, sentence; by context


def id_keys(ids: Iterable[str]) -> Words:
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=8).digest() for id_ in ids)
    return np.frombuffer(digests, "<u8").astype(np.uint64)
