"""OD-2 (Crichton et al. 2020): a convolution down the stack of all paths to a target.

Most targets have one or two paths, so nearly all of each window is padding. Only the rows that
hold a path are computed here; the result is that of the padded network.
"""

import numpy as np
lazy from torch.nn.functional import softplus as torch_softplus

from lbdgraph.arrays import Indices, Offsets, Scores, Vectors, places_within, ragged_rows
from lbdgraph.rankers.network import Array, Weights, combine, relu, softplus, zeros
from lbdgraph.rankers.training import Trainer

WINDOW, HEIGHT, FILTERS = 50, 7, 128
POSITIONS = WINDOW - HEIGHT + 1
_PATHS_AT_ONCE = 20_000
_EPSILON = 1e-5


def with_degrees(vectors: Vectors, degrees: Offsets) -> Vectors:
    """Neighbour Jaccard divides by degrees, and vectors of unit length have all but lost them."""
    logs = np.log(np.maximum(degrees, 1))
    return np.hstack(
        [0.3 * vectors, ((logs - logs.mean()) / (logs.std() or 1))[:, None]], dtype=np.float32
    )


def score(weights: Weights, vectors: Vectors, paths: Indices, counts: Offsets, how: str) -> Scores:
    """(paths, 3) in runs of (targets,) counts -> (targets,)."""
    ends = np.cumsum(counts)
    cuts = np.flatnonzero(np.diff(ends // _PATHS_AT_ONCE)) + 1
    parts = zip(np.split(paths, ends[cuts - 1]), np.split(counts, cuts))
    logits = [_pool(weights, _convolve(weights, vectors, *part, how), part[1]) for part in parts]
    return softplus(np.concatenate(logits)).astype(np.float64)


def train(
    vectors: Vectors,
    paths: Indices,
    offsets: Offsets,
    ratings: Scores,
    how: str,
    relative: bool,
    trainer: Trainer,
) -> dict[str, Vectors]:
    """Example i is paths[offsets[i] : offsets[i + 1]], and should score ratings[i].

    A `relative` error is divided by its rating, or the few high ratings get all the attention.
    """
    table, wanted, counts = (
        trainer.tensor(vectors),
        trainer.tensor(ratings).float(),
        np.diff(offsets),
    )

    def normalised(weights: Weights, table: Array, rows: Offsets) -> tuple[Weights, Array]:
        """Batch norm's statistics count the padding too, which convolves to zero."""
        convolved = _convolve(weights, table, paths[ragged_rows(offsets, rows)], counts[rows], how)
        mean, square = (x.sum(0) / (len(rows) * POSITIONS) for x in (convolved, convolved**2))
        return {**weights, "mean": mean, "variance": square - mean**2}, convolved

    def loss(weights: Weights, rows: Offsets) -> Array:
        logits = _pool(*normalised(weights, table, rows), counts[rows])
        return ((torch_softplus(logits) - wanted[rows]) ** 2 / (1 + relative * wanted[rows])).mean()

    def settled(weights: dict[str, Vectors]) -> dict[str, Vectors]:
        return dict(normalised(weights, vectors, np.arange(min(len(counts), 10_000)))[0])

    random, width = (
        np.random.default_rng(trainer.schedule.seed),
        combine(vectors, paths[:1], how).shape[1],
    )
    shapes = {
        "filters": ((HEIGHT, width, FILTERS), HEIGHT * width),
        "dense": ((POSITIONS // 2, FILTERS), POSITIONS // 2 * FILTERS),
    }
    start = {
        name: (random.uniform(-1, 1, shape) / inputs**0.5).astype(np.float32)
        for name, (shape, inputs) in shapes.items()
    }
    start |= {
        "gain": np.ones(FILTERS, np.float32),
        "shift": np.zeros(FILTERS, np.float32),
        "bias": np.zeros(1, np.float32),
    }
    return settled(trainer.seeing(settled).fit(start, len(counts), loss))


def _positions(counts: Offsets) -> Offsets:
    """The convolution's outputs that can differ from the padding's, made even for the pooling."""
    return (np.minimum(counts, POSITIONS) + 1) // 2 * 2


def _convolve(weights: Weights, vectors: Array, paths: Indices, counts: Offsets, how: str) -> Array:
    rank, heights = places_within(counts), np.minimum(counts, WINDOW)
    combined = combine(vectors, paths, how)
    stack, rows = (
        combined[rank < WINDOW],
        np.repeat(np.cumsum(heights) - heights, counts) + rank % WINDOW,
    )
    for window in range(
        1, (counts.max(initial=1) - 1) // WINDOW + 1
    ):  # further windows are added on
        later = np.flatnonzero(rank // WINDOW == window)
        stack[rows[later]] += combined[later]

    rank, positions = places_within(heights), _positions(counts)
    level = np.repeat(np.cumsum(positions) - positions, heights) + rank
    convolved = zeros(stack, (int(positions.sum()), FILTERS))
    for tap in range(HEIGHT):
        seen = np.flatnonzero((rank >= tap) & (rank - tap < POSITIONS))
        convolved[level[seen] - tap] += stack[seen] @ weights["filters"][tap]
    return convolved


def _pool(weights: Weights, convolved: Array, counts: Offsets) -> Array:
    """Batch norm, ReLU, max pooling by twos, and the dense layer."""
    scale = weights["gain"] / (weights["variance"] + _EPSILON) ** 0.5
    shift = weights["shift"] - weights["mean"] * scale
    normal, padding = (convolved * scale + shift).reshape(-1, 2, FILTERS), relu(shift)
    pooled = relu(normal[:, 0] + relu(normal[:, 1] - normal[:, 0]))
    pairs = _positions(counts) // 2
    target, place = np.repeat(np.arange(len(counts)), pairs), places_within(pairs)
    grid = zeros(convolved, (len(counts), POSITIONS // 2))
    grid[target, place] = ((pooled - padding) @ weights["dense"].T)[np.arange(len(place)), place]
    return grid.sum(1) + (weights["dense"] * padding).sum() + weights["bias"]
