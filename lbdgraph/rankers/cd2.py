"""CD-2 (Crichton et al. 2020): score an A-B-C path by whether such paths have an A-C link."""

import numpy as np

from lbdgraph.arrays import Indices, Scores, Vectors
from lbdgraph.progress import Advance, ignore
from lbdgraph.rankers.network import Network, combine, mlp, mlp_weights, softplus
from lbdgraph.rankers.settings import RankerSettings
from lbdgraph.snapshot.snapshot import Snapshot

HIDDEN = 100


def score(network: Network, vectors: Vectors, paths: Indices, how: str) -> Scores:
    return softplus(mlp(network.weights, "mlp", combine(vectors, paths, how))[:, 0]).astype(
        np.float64
    )


def train(
    snapshot: Snapshot, vectors: Vectors, settings: RankerSettings, advance: Advance = ignore
) -> Network:
    random = np.random.default_rng(settings.seed)
    closed, open_ = _paths(snapshot, settings.examples // 2, random)
    if not len(closed):
        return Network({})
    import torch

    paths = torch.tensor(np.vstack([closed, open_]))
    labels = (torch.arange(len(paths)) < len(closed)).float()
    table = torch.tensor(vectors)
    width = combine(table, paths[:1], settings.combine_nodes).shape[1]
    weights = {
        k: torch.tensor(v, requires_grad=True)
        for k, v in mlp_weights("mlp", [width, HIDDEN, 1], random).items()
    }
    optimiser = torch.optim.Adam(weights.values(), settings.learning_rate)
    for _ in range(settings.epochs):
        for rows in torch.tensor(random.permutation(len(paths))).split(settings.minibatch):
            logits = mlp(weights, "mlp", combine(table, paths[rows], settings.combine_nodes))[:, 0]
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[rows]).backward()
            optimiser.step()
        advance(1)
    return Network({name: weight.detach().numpy() for name, weight in weights.items()})


def _paths(snapshot: Snapshot, most: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    """As many paths whose ends are linked as paths whose ends are not, drawn the same way."""
    links = len(snapshot.neighbours)
    first = random.integers(max(links, 1), size=20 * min(most, links))
    a, b = snapshot.owners[first], snapshot.neighbours[first]
    c = snapshot.neighbours[snapshot.offsets[b] + random.integers(snapshot.degrees[b])]
    paths = np.stack([a, b, c], axis=1)[a != c]
    linked = snapshot.linked(paths[:, 0], paths[:, 2])
    count = min(most, linked.sum(), (~linked).sum())
    return paths[linked][:count], paths[~linked][:count]
