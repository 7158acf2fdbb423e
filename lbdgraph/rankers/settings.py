"""How a neural ranker is trained."""

from dataclasses import dataclass, replace

from lbdgraph.errors import at_least


@dataclass(frozen=True)
class Schedule:
    examples: int
    epochs: int
    minibatch: int
    learning_rate: float
    judged_every: int = 1  # epochs
    patience: int | None = 2  # judgements without a gain before it stops
    anneals: bool = True
    seed: int = 0


PRESETS = {
    "default": {"mlp": Schedule(200_000, 12, 500, 5e-3), "cnn": Schedule(400_000, 2, 250, 3e-3)},
    "paper": {
        "mlp": Schedule(200_000, 150, 100, 1e-4, judged_every=25, patience=None, anneals=False),
        "cnn": Schedule(200_000, 150, 100, 1e-5, judged_every=25, patience=None, anneals=False),
    },
}


@dataclass(frozen=True)
class RankerSettings:
    """What the user has changed of a preset."""

    examples: int | None = None
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        at_least(1, examples=self.examples, epochs=self.epochs)
        at_least(0, seed=self.seed)

    def schedule(self, preset: str, network: str) -> Schedule:
        usual = PRESETS[preset][network]
        return replace(
            usual,
            examples=self.examples or usual.examples,
            epochs=self.epochs or usual.epochs,
            seed=self.seed,
        )
