"""The binary spatter code: 64 dimensions to a word, XOR to bind, a majority vote to bundle."""

import numpy as np

from lbdgraph.arrays import Indices, Offsets, Scores, Words
from lbdgraph.intrinsics import add_where, bits_above, popcount, random_word
from lbdgraph.kernels import kernel
from lbdgraph.psi.space import Space, Terms

_STRIPE = 64  # words tallied at a time: their 16 kB of counters stay in the first-level cache


class BinarySpace(Space):
    self_inverse = True
    individual_threshold = 6.0

    @property
    def words(self) -> int:
        return self.dimensions // 64

    @property
    def deviation(self) -> float:
        return self.dimensions**-0.5

    def bind(self, x: Words, y: Words) -> Words:
        return x ^ y

    def release(self, bound: Words, x: Words) -> Words:
        return bound ^ x

    def encode(self, terms: Terms, first: int, out: Words) -> None:
        _vote(
            terms.offsets[first:],
            terms.role,
            terms.keys,
            terms.weights,
            terms.roles,
            terms.tie_keys[first:],
            out,
        )

    def span(self, spanning: Words, vectors: Words, rows: Indices | None = None) -> Scores:
        """The sum of the signed overlaps with the orthogonalised vectors."""
        overlaps = self.similarity(orthogonalise(spanning), vectors, rows)
        return overlaps.sum(axis=0) / (self.deviation * len(spanning) ** 0.5)

    def _compare(self, probes: Words, vectors: Words, rows: Indices) -> Scores:
        return 1 - 2 * hamming(probes, vectors, rows) / self.dimensions


@kernel
def hamming(probes: Words, vectors: Words, rows: Indices) -> Indices:
    """Bits in which probes and rows differ: (p, words), (n, words), (rows,) -> (p, rows)."""
    distances = np.empty((len(probes), len(rows)), np.int32)
    # Four rows at a time, far apart: memory serves several streams faster than one.
    quarter, last = (len(rows) + 3) // 4, len(rows) - 1
    for i in range(quarter):
        j, k, m = min(i + quarter, last), min(i + 2 * quarter, last), min(i + 3 * quarter, last)
        four = vectors[rows[i]], vectors[rows[j]], vectors[rows[k]], vectors[rows[m]]
        for p in range(len(probes)):
            probe, a, b, c, d = probes[p], 0, 0, 0, 0
            for word in range(len(probe)):
                a += popcount(probe[word] ^ four[0][word])
                b += popcount(probe[word] ^ four[1][word])
                c += popcount(probe[word] ^ four[2][word])
                d += popcount(probe[word] ^ four[3][word])
            distances[p, i], distances[p, j], distances[p, k], distances[p, m] = a, b, c, d
    return distances


@kernel
def orthogonalise(vectors: Words) -> Words:
    """Flip bits of each vector until it differs from each one before in half its dimensions."""
    basis, words = vectors.copy(), vectors.shape[1]
    for later in range(1, len(basis)):
        earlier = np.arange(later, dtype=np.int32)
        excess = hamming(basis[later : later + 1], basis, earlier)[0] - 32 * words
        changes = np.empty(later, np.int32)
        for turn in range(2 * 64 * words):
            word = (turn // 64 + later * 7919) % words  # so that no stretch takes all the flips
            bit, gain, worst = np.uint64(1) << np.uint64(turn % 64), 0, 0
            for j in range(later):
                changes[j] = -1 if (basis[later, word] ^ basis[j, word]) & bit else 1
                gain -= 2 * excess[j] * changes[j] + 1
                worst = max(worst, abs(excess[j]))
            if worst <= 1:
                break
            if gain > 0:  # in the sum of the squared excesses
                basis[later, word] ^= bit
                excess += changes
    return basis


@kernel
def _vote(
    offsets: Offsets,
    role: Indices,
    keys: Words,
    weights: Scores,
    roles: Words,
    tie_keys: Words,
    out: Words,
) -> None:
    """Votes are even whole numbers, so ties are exact, and one random odd vote breaks them."""
    room = np.empty(_STRIPE * 64 + 16, np.int32)
    tally = room[(64 - np.int64(room.ctypes.data) % 64) // 4 :]  # on a cache line's boundary
    bound = np.empty(_STRIPE, np.uint64)
    for row in range(len(out)):
        start, end = offsets[row], offsets[row + 1]
        scale = 2.0**29 / max(weights[start:end].sum(), 1e-30)
        for stripe in range(0, out.shape[1], _STRIPE):
            width = min(_STRIPE, out.shape[1] - stripe)
            tally[:] = 0
            half = np.int32(0)
            for term in range(start, end):
                vote, key = np.int32(weights[term] * scale), keys[term]
                half += vote
                predicate = roles[role[term], stripe:]
                for word in range(width):
                    bound[word] = predicate[word] ^ random_word(key, stripe + word)
                for word in range(width):
                    add_where(tally, 64 * word, bound[word], 2 * vote)
            for word in range(width):
                add_where(tally, 64 * word, random_word(tie_keys[row], stripe + word), 1)
                out[row, stripe + word] = bits_above(tally, 64 * word, half)
