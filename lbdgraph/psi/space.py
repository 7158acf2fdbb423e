"""The verbs that every space of hypervectors has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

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
    self_inverse: ClassVar[bool]  # releasing is binding, so a path has no direction
    individual_threshold: ClassVar[float]  # the paper's, in SDs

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
    def span(self, spanning: Words, vectors: Words, rows: Indices | None = None) -> Scores:
        """The quantum disjunction: how far each vector lies in a subspace, in SDs above chance."""

    @abstractmethod
    def _compare(self, probes: Words, vectors: Words, rows: Indices) -> Scores: ...

    def elemental(self, ids: Sequence[str], seed: int) -> Words:
        return _draw(seeded(id_keys(ids), seed), self.words)

    def bundle(self, vectors: Words) -> Words:
        """Superpose: (n, words) -> (words,)."""
        # Binding distributes over bundling, so the encoder can do it with one key for all terms.
        count, (key, tie_key) = len(vectors), id_keys(["bundle", "tie"])[:, None]
        terms = Terms(
            np.array([0, count]),
            np.arange(count, dtype=np.int32),
            key.repeat(count),
            np.ones(count),
            np.ascontiguousarray(vectors),
            tie_key,
        )
        bound = np.empty((1, self.words), np.uint64)
        self.encode(terms, 0, bound)
        return self.release(bound, _draw(key, self.words))[0]

    def similarity(self, probes: Words, vectors: Words, rows: Indices | None = None) -> Scores:
        """From -1 to 1: (..., words), (n, words) -> (..., n), or (..., rows) if those are given."""
        assert probes.shape[-1] == vectors.shape[1] == self.words
        rows = np.arange(len(vectors), dtype=np.int32) if rows is None else rows
        compare = partial(self._compare, probes.reshape(-1, self.words), vectors)
        if len(rows) < _THREADED_ROWS:
            found = compare(rows)
        else:
            found = np.hstack(list(threaded(compare, np.array_split(rows, cores()))))
        return found.reshape(*probes.shape[:-1], len(rows))


def seeded(keys: Words, seed: int) -> Words:
    return keys ^ id_keys([f"seed {seed}"])[0]


@kernel
def _draw(keys: Words, words: int) -> Words:
    vectors = np.empty((len(keys), words), np.uint64)
    for row in range(len(keys)):
        for word in range(words):
            vectors[row, word] = random_word(keys[row], word)
    return vectors
