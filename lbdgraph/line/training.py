"""Train LINE by edge sampling, each order apart."""

import hashlib
import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numba import njit

from lbdgraph.arrays import Indices, Scores, Vectors, threaded
from lbdgraph.errors import LbdgraphError, at_least, one_of
from lbdgraph.intrinsics import prefetch, random_word
from lbdgraph.kernels import fast_kernel
from lbdgraph.line.sampling import AliasTable, alias_table, draw, slot_of
from lbdgraph.progress import Advance, ignore
from lbdgraph.scorers.metrics import METRICS
from lbdgraph.snapshot.snapshot import Snapshot

NEGATIVES = 5
RATE = 0.025
SAMPLES_A_LINK, MOST_SAMPLES = 100, 200_000_000
WARM_SHARE, WARM_LENGTH = 0.25, 2.5  # of the samples; about what training makes of a vector
_ROUND = 1 << 20  # samples between reports of progress
_BLOCK = 256  # samples drawn ahead, so that their rows can be prefetched
_LANES = 32  # rows are padded with zeros to a multiple, which spares the kernel a scalar tail


@dataclass(frozen=True)
class LineSettings:
    dimensions: int = 128  # in all
    metric: str = "jaccard"
    order: str = "both"  # or "1", or "2"
    samples: int | None = None  # for each order
    seed: int = 0
    # One thread for each order is exactly repeatable. More share vectors without locks.
    threads: int = 2

    def __post_init__(self) -> None:
        at_least(1, samples=self.samples, threads=self.threads)
        at_least(0, seed=self.seed)
        object.__setattr__(self, "metric", one_of(METRICS, self.metric, "link metric"))
        if self.dimensions % 2 or not 0 < self.dimensions <= 4096:
            raise LbdgraphError(
                "LINE's --dimensions is even, and at most 4,096: a vector index's limit."
            )

    def samples_for(self, snapshot: Snapshot) -> int:
        links = len(snapshot.neighbours) // 2
        return self.samples or min(
            max(SAMPLES_A_LINK * links, min(2000 * links, 2_000_000)), MOST_SAMPLES
        )


PAPER = LineSettings(dimensions=100, samples=10**9)


@dataclass(frozen=True, eq=False)
class Embedding:
    vectors: Vectors  # (concepts, dimensions) of unit length; zero for a concept with no link
    digest: str

    @classmethod
    def of(cls, vectors: Vectors) -> Embedding:
        return cls(vectors, hashlib.sha256(vectors.tobytes()).hexdigest()[:16])


def train(
    snapshot: Snapshot,
    weights: Scores,
    settings: LineSettings,
    advance: Advance = ignore,
    start: Vectors | None = None,
) -> Embedding:
    """`advance` counts the samples of one order. The rows of `start` that are zero start cold."""
    if len(weights) == 0:
        return Embedding.of(np.zeros((len(snapshot), settings.dimensions), np.float32))
    weights = np.maximum(weights, 1e-3 * weights[weights > 0].min(initial=1))
    ends = np.stack([snapshot.owners, snapshot.neighbours], axis=1)
    noise = np.bincount(snapshot.owners, weights, len(snapshot)).astype(np.float64) ** 0.75
    descend = partial(_descend, ends, alias_table(weights), alias_table(noise))

    random, orders = np.random.default_rng(settings.seed), []
    wanted = ["1", "2"] if settings.order == "both" else [settings.order]
    width, total = settings.dimensions // len(wanted), settings.samples_for(snapshot)
    for position, order in enumerate(wanted):
        vertices = _rows(len(snapshot), width)
        vertices[:, :width] = (random.random((len(snapshot), width), np.float32) - 0.5) / width
        if start is not None:
            warm = start.any(axis=1)
            vertices[warm, :width] = WARM_LENGTH * _unit(start[warm, position * width :][:, :width])
        orders.append((vertices, vertices if order == "1" else _rows(len(snapshot), width)))
    if start is not None and settings.samples is None:
        total = int(total * WARM_SHARE)

    workers = max(settings.threads // 2, 1)
    for done in range(0, total, _ROUND * workers):
        samples = min(_ROUND * workers, total - done)
        rates = RATE * (1 - done / total), RATE * (1 - (done + samples) / total)
        tasks = [
            (*order, random.bit_generator.random_raw(1)[0], samples // workers, *rates)
            for order in orders
            for _ in range(workers)
        ]
        list(threaded(lambda task: descend(*task), tasks, settings.threads))
        advance(samples)

    vectors = _unit(np.hstack([_unit(vertices[:, :width]) for vertices, _ in orders]))
    vectors[snapshot.degrees == 0] = 0
    return Embedding.of(vectors)


def _rows(count: int, width: int) -> Vectors:
    """Zeros, with each row starting a cache line."""
    padded = -(-width // _LANES) * _LANES
    room = np.zeros(count * padded + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: count * padded].reshape(count, padded)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@fast_kernel
def _descend(
    ends: Indices,
    links: AliasTable,
    noise: AliasTable,
    vertices: Vectors,
    contexts: Vectors,
    key: np.uint64,
    samples: int,
    first_rate: float,
    last_rate: float,
) -> None:
    """Pull the ends of sampled links together, and push sampled negatives away."""
    width = vertices.shape[1]
    drawn = np.zeros((_BLOCK + 2, 2 + NEGATIVES), np.uint32)  # the vertex, its context, negatives
    gradients, error = np.empty(2 + NEGATIVES, np.float32), np.empty(width, np.float32)
    for start in range(0, samples, _BLOCK):
        size = min(_BLOCK, samples - start)
        rate = np.float32(first_rate + (last_rate - first_rate) * start / samples)
        _draw(ends, links, noise, key, start, drawn[:size])
        for i in range(size):
            for line in range(0, width, 16):
                prefetch(vertices, drawn[i + 2, 0] * width + line)
                for k in range(1, 2 + NEGATIVES):
                    prefetch(contexts, drawn[i + 2, k] * width + line)
            vertex = drawn[i, 0]
            # All the products first: they do not wait on each other, as they would in one loop.
            for k in range(1, 2 + NEGATIVES):
                context, product = drawn[i, k], np.float32(0)
                for d in range(width):
                    product += vertices[vertex, d] * contexts[context, d]
                gradients[k] = rate * (
                    np.float32(k == 1) - np.float32(1) / (np.float32(1) + math.exp(-product))
                )
            error[:] = 0
            for k in range(1, 2 + NEGATIVES):
                context, gradient = drawn[i, k], gradients[k]
                for d in range(width):
                    error[d] += gradient * contexts[context, d]
                    contexts[context, d] += gradient * vertices[vertex, d]
            for d in range(width):
                vertices[vertex, d] += error[d]


@njit(inline="always")
def _draw(
    ends: Indices, links: AliasTable, noise: AliasTable, key: np.uint64, start: int, drawn: Indices
) -> None:
    """Samples from `start` on. Each pass prefetches for the next, as links outgrow the caches."""
    for i in range(len(drawn)):
        prefetch(links, 2 * slot_of(links, random_word(key, (start + i) * (1 + NEGATIVES))))
    for i in range(len(drawn)):
        position = (start + i) * (1 + NEGATIVES)
        drawn[i, 0] = draw(links, random_word(key, position))
        prefetch(ends, 2 * drawn[i, 0])
        for k in range(1, 1 + NEGATIVES):
            drawn[i, 1 + k] = draw(noise, random_word(key, position + k))
    for i in range(len(drawn)):
        link = drawn[i, 0]
        drawn[i, 0], drawn[i, 1] = ends[link, 0], ends[link, 1]


def cosines(vectors: Vectors, one: int, others: Indices) -> Vectors:
    """Not a matrix product, whose rounding would depend on who else is among the others."""
    return np.einsum("cd,d->c", vectors[others], vectors[one])
