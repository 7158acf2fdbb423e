"""How a neural ranker is trained."""

from dataclasses import dataclass

from lbdgraph.errors import at_least


@dataclass(frozen=True)
class RankerSettings:
    combine_nodes: str = "concatenate"
    examples: int = 100_000
    epochs: int = 10
    minibatch: int = 500
    learning_rate: float = 3e-3
    seed: int = 0

    def __post_init__(self) -> None:
        at_least(1, examples=self.examples, epochs=self.epochs)
        at_least(0, seed=self.seed)
