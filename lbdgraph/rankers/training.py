"""Gradient descent, for any network that is a function of its weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
lazy import torch
lazy from torch.optim.adam import adam  # optim.Adam spends seconds importing a compiler

from lbdgraph.arrays import Offsets, Vectors
from lbdgraph.errors import LbdgraphError
from lbdgraph.progress import Advance, ignore
from lbdgraph.rankers.network import Array, Weights
from lbdgraph.rankers.settings import Schedule

DEVELOPMENT_SHARE = 0.05
Judge = Callable[[dict[str, Vectors]], float]  # higher is better


@dataclass(frozen=True)
class Trainer:
    schedule: Schedule
    device: str = "auto"
    advance: Advance = ignore
    judge: Judge | None = None  # by default, the loss on examples that are set aside

    def tensor(self, array: Array) -> Array:
        device = self.device
        if device == "auto":
            device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            return torch.as_tensor(array, device=device)
        except (RuntimeError, AssertionError) as error:
            raise LbdgraphError(
                f'The device "{device}" cannot be used. Try --device cpu.'
            ) from error

    def seeing(self, finish: Callable[[dict[str, Vectors]], dict[str, Vectors]]) -> Trainer:
        """One whose judge is shown the weights as `finish` completes them."""
        judge = self.judge
        return replace(self, judge=lambda weights: judge(finish(weights))) if judge else self

    def fit(
        self, start: Weights, examples: int, loss: Callable[[Weights, Offsets], Array]
    ) -> dict[str, Vectors]:
        """The weights of the best epoch. `loss` is the mean over the examples that it is given."""
        schedule, random = self.schedule, np.random.default_rng(self.schedule.seed)
        weights = {
            name: self.tensor(value.copy()).requires_grad_() for name, value in start.items()
        }
        learnt = list(weights.values())
        moments = [[torch.zeros_like(weight) for weight in learnt] for _ in range(2)]
        counts = [torch.zeros(()) for _ in learnt]
        aside, rows = np.split(
            random.permutation(examples), [0 if self.judge else int(examples * DEVELOPMENT_SHARE)]
        )

        def minibatches(some: Offsets) -> list[Offsets]:
            return np.array_split(some, -(-len(some) // schedule.minibatch))

        def judged(plain: dict[str, Vectors]) -> float:
            if self.judge:
                return self.judge(plain)
            with torch.no_grad():
                return -sum(
                    float(loss(weights, some))
                    for some in minibatches(aside if len(aside) else rows)
                )

        best, best_merit, idle = dict(start), -np.inf, 0
        for epoch in range(schedule.epochs):
            batches = minibatches(random.permutation(rows))
            for step, some in enumerate(batches):
                left = 1 - (epoch + step / len(batches)) / schedule.epochs
                slopes = torch.autograd.grad(loss(weights, some), learnt, materialize_grads=True)
                with torch.no_grad():
                    adam(
                        learnt, list(slopes), moments[0], moments[1], [], counts,
                        lr=schedule.learning_rate * (left if schedule.anneals else 1),
                        beta1=0.9, beta2=0.999, eps=1e-8,
                        weight_decay=0, amsgrad=False, maximize=False,
                    )  # fmt: skip
            self.advance(1)
            if (epoch + 1) % schedule.judged_every and epoch + 1 < schedule.epochs:
                continue
            plain = {name: weight.detach().cpu().numpy().copy() for name, weight in weights.items()}
            merit = judged(plain)
            best, best_merit, idle = (
                (plain, merit, 0) if merit > best_merit else (best, best_merit, idle + 1)
            )
            if idle == schedule.patience:
                break
        return best
