"""Which predications PSI encodes, in which space, and how they are weighted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lbdgraph.arrays import Mask
from lbdgraph.errors import LbdgraphError, at_least, one_of
from lbdgraph.options import Options
from lbdgraph.psi.binary import BinarySpace
from lbdgraph.psi.complex import ComplexSpace
from lbdgraph.psi.space import Space
from lbdgraph.snapshot.predications import Predications
from lbdgraph.spelling import typed_predicate

SPACES: dict[str, Space] = {"binary": BinarySpace(32_000), "complex": ComplexSpace(4000)}
WEIGHTINGS = ("idf-log", "idf", "log", "none")


@dataclass(frozen=True)
class PsiSettings(Options):
    space: str = "binary"
    dimensions: int = 32_000
    seed: int = 0
    weighting: str = "idf-log"
    symmetric: tuple[str, ...] = ()  # besides those that the graph says are
    directed: tuple[str, ...] = ()  # given an inverse, though the graph says they are symmetric
    predicates: tuple[str, ...] = ()  # all, if none is listed
    without: tuple[str, ...] = ()
    max_frequency: int | None = None
    hold_out: tuple[str, ...] = ()  # pairs of types, as in "phsu:neop"

    def check(self) -> None:
        at_least(1, max_frequency=self.max_frequency)
        self.settle(weighting=one_of(WEIGHTINGS, self.weighting, "weighting"))
        multiple = 64 if self.space == "binary" else 8
        if self.dimensions % multiple or not 0 < self.dimensions <= 1 << 20:
            raise LbdgraphError(
                f"In {self.space} space, --dimensions is a multiple of {multiple}, up to 1,048,576."
            )
        if any(pair.count(":") != 1 for pair in self.hold_out):
            raise LbdgraphError("--hold-out takes two types, as in phsu:neop.")

    @classmethod
    def of(cls, space: str) -> PsiSettings:
        return cls(space, SPACES[space].dimensions)

    @property
    def named_predicates(self) -> tuple[str, ...]:
        return self.symmetric + self.directed + self.predicates + self.without

    def vector_space(self) -> Space:
        return replace(SPACES[self.space], dimensions=self.dimensions)

    def select(
        self, predications: Predications, size: int, of_type: Callable[[str], Mask]
    ) -> Predications:
        def among(names: tuple[str, ...]) -> Mask:
            return np.isin(predications.predicates, [typed_predicate(name) for name in names])

        unwanted = among(self.without) | (~among(self.predicates) & bool(self.predicates))
        dropped = unwanted[predications.statements[1]]
        if self.max_frequency:
            common = predications.frequencies(size) >= self.max_frequency
            dropped |= predications.between(common, np.ones(size, bool))
        for pair in self.hold_out:
            dropped |= predications.between(*map(of_type, pair.split(":")))
        symmetric = (predications.symmetric | among(self.symmetric)) & ~among(self.directed)
        return replace(predications.without(dropped), symmetric=symmetric)
