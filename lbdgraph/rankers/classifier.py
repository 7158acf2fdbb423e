"""The MLP of CD-1, OD-1 and CD-2 (Crichton et al. 2020), which scores one link or one path."""

import numpy as np
lazy from torch.nn.functional import binary_cross_entropy_with_logits

from lbdgraph.arrays import Indices, Offsets, Scores, Vectors
from lbdgraph.rankers.network import Array, Weights, combine, mlp, mlp_weights, softplus
from lbdgraph.rankers.training import Trainer

HIDDEN = 100
_ROWS_AT_ONCE = 20_000


def score(weights: Weights, vectors: Vectors, nodes: Indices, how: str) -> Scores:
    """(n, 2) links or (n, 3) paths -> (n,)."""
    parts = np.array_split(nodes, len(nodes) // _ROWS_AT_ONCE + 1)
    logits = np.concatenate(
        [mlp(weights, "mlp", combine(vectors, part, how))[:, 0] for part in parts]
    )
    return softplus(logits).astype(np.float64)


def train(
    vectors: Vectors, positive: Indices, negative: Indices, how: str, trainer: Trainer
) -> dict[str, Vectors]:
    examples = np.vstack([positive, negative]).astype(np.int64)
    table, nodes = trainer.tensor(vectors), trainer.tensor(examples)
    labels = trainer.tensor(np.arange(len(examples)) < len(positive)).float()

    def loss(weights: Weights, rows: Offsets) -> Array:
        logits = mlp(weights, "mlp", combine(table, nodes[rows], how))[:, 0]
        return binary_cross_entropy_with_logits(logits, labels[rows])

    widths = [combine(vectors, examples[:1], how).shape[1], HIDDEN, 1]
    start = mlp_weights("mlp", widths, np.random.default_rng(trainer.schedule.seed))
    return trainer.fit(start, len(examples), loss)
