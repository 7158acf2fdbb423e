"""Networks as plain functions of their weights.

They use only what numpy arrays and torch tensors have in common, so the one definition is trained
in torch and answers in numpy.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from lbdgraph.arrays import Vectors

type Array = Any  # from numpy or torch
Weights = Mapping[str, Array]

INPUT_SCALE = 10  # the paper's: unit vectors are too faint for its networks
_FOLDS: dict[str, Callable[[Array, Array], Array]] = {
    "average": lambda x, y: (x + y) / 2,
    "hadamard": lambda x, y: x * y,
    "weighted-l1": lambda x, y: abs(x - y),
    "weighted-l2": lambda x, y: (x - y) ** 2,
}


@dataclass(frozen=True, eq=False)
class Network:
    """Trained weights. There are none if the graph had nothing to teach."""

    weights: dict[str, Vectors]
    embedding: str  # the digest of the vectors that it reads
    graph_version: str


def combine(vectors: Array, nodes: Array, how: str) -> Array:
    """One input for each link or path: (concepts, d), (..., k) -> (..., d), or (..., k * d)."""
    picked = vectors[nodes] * INPUT_SCALE
    if how == "concatenate":
        return picked.reshape(*nodes.shape[:-1], nodes.shape[-1] * vectors.shape[1])
    return reduce(_FOLDS[how], [picked[..., k, :] for k in range(nodes.shape[-1])])


def mlp_weights(
    name: str, widths: Sequence[int], random: np.random.Generator
) -> dict[str, Vectors]:
    weights = {}
    for layer, (inputs, outputs) in enumerate(pairwise(widths)):
        bound = inputs**-0.5
        weights[f"{name}.{layer}.weight"] = random.uniform(-bound, bound, (inputs, outputs)).astype(
            np.float32
        )
        weights[f"{name}.{layer}.bias"] = np.zeros(outputs, np.float32)
    return weights


def mlp(weights: Weights, name: str, x: Array) -> Array:
    """Dense layers with ReLU between them."""
    layer = 0
    while f"{name}.{layer}.weight" in weights:
        x = (relu(x) if layer else x) @ weights[f"{name}.{layer}.weight"] + weights[
            f"{name}.{layer}.bias"
        ]
        layer += 1
    return x


def zeros(like: Array, shape: tuple[int, ...]) -> Array:
    return np.zeros(shape, like.dtype) if isinstance(like, np.ndarray) else like.new_zeros(shape)


def like(other: Array, values: np.ndarray) -> Array:
    return values if isinstance(other, np.ndarray) else other.new_tensor(values)


def rows_of(table: Array, picked: np.ndarray) -> Array:
    """`table[picked]`, whose slopes torch would sum in whatever order its threads ran."""
    if isinstance(table, np.ndarray):
        return table[picked]
    return table.index_select(
        0, _library(table).tensor(picked.astype(np.int64), device=table.device)
    )


def beside(*columns: Array) -> Array:
    return _library(columns[0]).hstack(columns)


def exp(x: Array) -> Array:
    return _library(x).exp(x)


def log(x: Array) -> Array:
    return _library(x).log(x)


def _library(x: Array) -> Any:
    return np if isinstance(x, np.ndarray) else sys.modules["torch"]


def relu(x: Array) -> Array:
    return np.maximum(x, 0) if isinstance(x, np.ndarray) else x.relu()


def softplus(x: Array) -> Array:
    return np.logaddexp(0, x)
