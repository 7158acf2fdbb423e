"""The verbs that every space of hypervectors has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Scores, Words, cores, threaded
from lbdgraph.intrinsics import random_word
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.evidence import id_keys

_THREADED_ROWS = 8192  # fewer are scanned faster than threads start


@dataclass(frozen=True, eq=False)
class Terms:
    """Row i bundles roles[role[t]] ⊗ E(keys[t]) · weights[t], for t in offsets[i : i + 2]."""

    offsets: Offsets  # (rows + 1,)
    role: Indices  # (terms,)
    keys: Words  # (terms,) as `seeded` gives them
    weights: Scores  # (terms,) none negative
    roles: Words  # (roles, words)
    tie_keys: Words  # (rows,) each row's own source of random tie-breaks


@dataclass(frozen=True)
class Space(ABC):
    """A hypervector is a row of 64-bit words, whatever is packed into them."""

    dimensions: int

    @property
    @abstractmethod
    def words(self) -> int: ...

    @property
    @abstractmethod
    def deviation(self) -> float:
        """The SD of the similarity of unrelated vectors, whose mean is 0."""

    @abstractmethod
    def bind(self, x: Words, y: Words) -> Words: ...

    @abstractmethod
    def release(self, bound: Words, x: Words) -> Words:
        """Undo the binding of x."""

    @abstractmethod
    def encode(self, terms: Terms, first: int, out: Words) -> None:
        """Bundle the rows from `first` on into `out`."""

    @abstractmethod
    def _compare(self, probe: Words, vectors: Words, rows: Indices) -> Scores: ...

    def elemental(self, ids: Sequence[str], seed: int) -> Words:
        return _draw(seeded(id_keys(ids), seed), self.words)

    def similarity(self, probe: Words, vectors: Words, rows: Indices | None = None) -> Scores:
        """From -1 to 1: (words,), (n, words) -> (n,), or (rows,) if only those are wanted."""
        assert probe.shape == vectors.shape[1:] == (self.words,)
        rows = np.arange(len(vectors), dtype=np.int32) if rows is None else rows
        if len(rows) < _THREADED_ROWS:
            return self._compare(probe, vectors, rows)
        parts = threaded(
            lambda part: self._compare(probe, vectors, part), np.array_split(rows, cores())
        )
        return np.concatenate(list(parts))


def seeded(keys: Words, seed: int) -> Words:
    return keys ^ id_keys([f"seed {seed}"])[0]


@kernel
def _draw(keys: Words, words: int) -> Words:
    vectors = np.empty((len(keys), words), np.uint64)
    for row in range(len(keys)):
        for word in range(words):
            vectors[row, word] = random_word(keys[row], word)
    return vectors
