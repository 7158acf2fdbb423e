"""Circular holographic reduced representations: a byte of phase for each dimension."""

import math

import numpy as np
from numpy.typing import NDArray

from lbdgraph.arrays import Indices, Offsets, Scores, Words
from lbdgraph.intrinsics import random_word
from lbdgraph.kernels import fast_kernel
from lbdgraph.psi.space import Space, Terms

Phases = NDArray[np.int8]  # in 256ths of a turn


class ComplexSpace(Space):
    self_inverse = False
    individual_threshold = 2.5

    @property
    def words(self) -> int:
        return self.dimensions // 8

    @property
    def deviation(self) -> float:
        return (2 * self.dimensions) ** -0.5

    def bind(self, x: Words, y: Words) -> Words:
        return (x.view(np.uint8) + y.view(np.uint8)).view(np.uint64)

    def release(self, bound: Words, x: Words) -> Words:
        return (bound.view(np.uint8) - x.view(np.uint8)).view(np.uint64)

    def encode(self, terms: Terms, first: int, out: Words) -> None:
        roles, phases = terms.roles.view(np.int8), out.view(np.int8)
        _sum(
            terms.offsets[first:],
            terms.role,
            terms.keys,
            terms.weights,
            roles,
            terms.tie_keys[first:],
            phases,
        )

    def span(self, spanning: Words, vectors: Words, rows: Indices | None = None) -> Scores:
        """The length of each vector's projection.

        Gram-Schmidt is done on the products, by way of their Cholesky factor: the orthogonal
        vectors themselves would not be of unit length in each dimension.
        """
        count = len(spanning)
        gram = self.similarity(spanning, spanning) + 1e-3 * np.eye(count)  # vectors may repeat
        products = np.linalg.inv(np.linalg.cholesky(gram)) @ self.similarity(
            spanning, vectors, rows
        )
        # By chance, the length follows a chi distribution.
        mean = math.sqrt(2) * math.exp(math.lgamma((count + 1) / 2) - math.lgamma(count / 2))
        return (np.linalg.norm(products, axis=0) / self.deviation - mean) / math.sqrt(
            count - mean**2
        )

    def _compare(self, probes: Words, vectors: Words, rows: Indices) -> Scores:
        return _mean_cosine(probes.view(np.int8), vectors.view(np.int8), rows)


@fast_kernel
def _cosine(phase: np.int8) -> np.float32:
    """cos(π · phase / 128) to within 0.0001. Unlike a table, a polynomial vectorises."""
    x = np.float32(64) - abs(np.float32(phase))
    xx = x * x
    return x * (
        np.float32(2.453626e-2) + xx * (np.float32(-2.449474e-6) + xx * np.float32(6.692617e-11))
    )


@fast_kernel
def _mean_cosine(probes: Phases, vectors: Phases, rows: Indices) -> Scores:
    similarities = np.empty((len(probes), len(rows)))
    for i in range(len(rows)):
        vector = vectors[rows[i]]
        for p in range(len(probes)):
            probe, total = probes[p], np.float32(0)
            for d in range(len(probe)):
                total += _cosine(np.int8(probe[d] - vector[d]))
            similarities[p, i] = total / len(probe)
    return similarities


@fast_kernel
def _sum(
    offsets: Offsets,
    role: Indices,
    keys: Words,
    weights: Scores,
    roles: Phases,
    tie_keys: Words,
    out: Phases,
) -> None:
    """Add unit vectors, and keep each dimension's phase. A row with no weight stays random."""
    size = out.shape[1]
    real, imaginary = np.empty(size, np.float32), np.empty(size, np.float32)
    elemental = np.empty(size // 8, np.uint64)
    phases = elemental.view(np.int8)
    for row in range(len(out)):
        real[:], imaginary[:] = 0, 0
        for term in range(offsets[row], offsets[row + 1]):
            key, weight, predicate = keys[term], np.float32(weights[term]), roles[role[term]]
            for word in range(len(elemental)):
                elemental[word] = random_word(key, word)
            for d in range(size):
                phase = np.int8(phases[d] + predicate[d])
                real[d] += weight * _cosine(phase)
                imaginary[d] += weight * _cosine(np.int8(phase - 64))
        for word in range(len(elemental)):
            elemental[word] = random_word(tie_keys[row], word)
        for d in range(size):
            out[row, d] = (
                _phase(real[d], imaginary[d]) if real[d] != 0 or imaginary[d] != 0 else phases[d]
            )


@fast_kernel
def _phase(real: np.float32, imaginary: np.float32) -> np.int8:
    """atan2 in 256ths of a turn, again by a polynomial."""
    x, y = abs(real), abs(imaginary)
    t = min(x, y) / max(x, y)
    tt = t * t
    angle = t * (
        np.float32(40.71175)
        + tt * (np.float32(-13.08589) + tt * (np.float32(5.959358) + tt * np.float32(-1.588456)))
    )
    angle = np.float32(64) - angle if y > x else angle
    angle = np.float32(128) - angle if real < 0 else angle
    return np.int8(np.int32(np.rint(math.copysign(angle, imaginary))))
