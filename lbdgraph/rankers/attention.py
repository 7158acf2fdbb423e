"""The default ranker's network: it weighs a candidate's paths, then scores the candidate."""

from collections.abc import Collection

import numpy as np

from lbdgraph.arrays import Vectors, places_within
from lbdgraph.rankers.inputs import NAMES, PATH_NAMES, PATHS_ATTENDED, SIMPLE, Candidates, Paths
from lbdgraph.rankers.network import (
    Array,
    Weights,
    beside,
    exp,
    like,
    log,
    mlp,
    mlp_weights,
    relu,
    rows_of,
    zeros,
)

_PATH_HIDDEN, _CARRIED, _HIDDEN = 32, 8, 64
_ANCHORS = {"llr, min, sum": 0.25, "counted walks of 3": 0.25}  # of each one's logarithm
_FEW_LESSONS = 1000  # with no more, it leans fully


def start(roles: int, types: int, random: np.random.Generator) -> dict[str, Vectors]:
    """A role or type that training never meets keeps its zeros, and so has no effect."""
    tables = {
        "first role": (roles, _PATH_HIDDEN),
        "second role": (roles, _PATH_HIDDEN),
        "intermediate type": (types, _PATH_HIDDEN),
        "source type": (types, _HIDDEN),
        "target type": (types, _HIDDEN),
    }
    return {
        **mlp_weights("path in", [len(PATH_NAMES), _PATH_HIDDEN], random),
        **mlp_weights("path out", [_PATH_HIDDEN, 1 + _CARRIED], random),
        **mlp_weights("in", [len(NAMES) + 1 + _CARRIED, _HIDDEN], random),
        **mlp_weights("out", [_HIDDEN, _HIDDEN // 2, 1], random),
        **{name: np.zeros(shape, np.float32) for name, shape in tables.items()},
    }


def path_outputs(weights: Weights, paths: Paths) -> Array:
    """(paths, 1 + carried) each path's attention logit, then what it carries."""
    hidden = mlp(weights, "path in", _standard(weights, "path", paths.numbers))
    for table, kinds in zip(("first role", "second role", "intermediate type"), paths.kinds.T):
        hidden = hidden + _rows(weights[table], kinds)
    return mlp(weights, "path out", relu(hidden))


def scores(weights: Weights, candidates: Candidates) -> Array:
    outputs, counts = path_outputs(weights, candidates.paths), candidates.counts
    odds = exp(outputs[:, :1].clip(-15, 15))
    grid = zeros(outputs, (len(counts), PATHS_ATTENDED, outputs.shape[1]))
    grid[np.repeat(np.arange(len(counts)), counts), places_within(counts)] = beside(
        odds, odds * outputs[:, 1:]
    )
    summed = grid.sum(1)
    total = summed[:, :1] + 1e-4
    hidden = mlp(
        weights,
        "in",
        beside(
            _standard(weights, "candidate", candidates.numbers), log(total), summed[:, 1:] / total
        ),
    )
    hidden = (
        hidden
        + _rows(weights["source type"], candidates.types[:, 0])
        + _rows(weights["target type"], candidates.types[:, 1])
    )
    return mlp(weights, "out", relu(hidden))[:, 0]


def anchored(weights: Weights, candidates: Candidates) -> Vectors:
    """The scores to rank by."""
    return scores(weights, candidates) + candidates.numbers[:, : len(SIMPLE)] @ weights["anchors"]


def anchors(best: str, lessons: float) -> dict[str, Vectors]:
    """Fixed weights for formulas that steady the network in a year unlike those it has seen.

    The less it had to learn from, the more it leans on its best single input and on degree.
    """
    lean = min(1, _FEW_LESSONS / lessons)
    each = [_ANCHORS.get(name, 0) + lean * [best, "degree"].count(name) for name in SIMPLE]
    return {"anchors": np.array(each, np.float32)}


def scales(name: str, numbers: Vectors) -> dict[str, Vectors]:
    """Fixed weights that standardise these inputs. One that never varied is ignored."""
    spread = numbers.std(axis=0, dtype=np.float64).astype(np.float32)
    return {
        f"{name} mean": numbers.mean(axis=0, dtype=np.float64).astype(np.float32),
        f"{name} scale": (spread > 1e-4) / (spread + 1e-3),
    }


def blind_to(unseen: Collection[str], fixed: dict[str, Vectors]) -> dict[str, Vectors]:
    """The same scales, but zero for these inputs."""
    return fixed | {
        f"{kind} scale": fixed[f"{kind} scale"] * [name not in unseen for name in names]
        for kind, names in {"candidate": NAMES, "path": PATH_NAMES}.items()
    }


def _standard(weights: Weights, name: str, numbers: Vectors) -> Array:
    mean = weights[f"{name} mean"]
    return (like(mean, numbers) - mean) * weights[f"{name} scale"]


def _rows(table: Array, kinds: np.ndarray) -> Array:
    """Many graphs have one type and one predicate, and a single row is far cheaper to train."""
    return rows_of(table, kinds[:1] if (kinds == kinds[:1]).all() else kinds)
