"""Semantic vectors: each concept bundles the predications it takes part in."""

from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Words, offsets_of, threaded
from lbdgraph.errors import LbdgraphError
from lbdgraph.progress import Advance, ignore
from lbdgraph.psi.binary import BinarySpace
from lbdgraph.psi.space import Space, Terms, seeded
from lbdgraph.snapshot.predications import Predications

_ROWS_A_TASK = 256


@dataclass(frozen=True)
class PsiSettings:
    dimensions: int = 32_000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.dimensions % 64 or not 0 < self.dimensions <= 1 << 20:
            raise LbdgraphError("PSI's --dimensions is a multiple of 64, up to 1,048,576.")

    def vector_space(self) -> Space:
        return BinarySpace(self.dimensions)


@dataclass(frozen=True, eq=False)
class SemanticVectors:
    vectors: Words  # (concepts, words)


def encode(
    predications: Predications, keys: Words, settings: PsiSettings, advance: Advance = ignore
) -> SemanticVectors:
    space = settings.vector_space()
    subjects, _, objects, counts = predications.statements
    size = len(keys)
    holding = np.bincount(subjects, counts, size) + np.bincount(
        objects, counts * (subjects != objects), size
    )
    idf = np.log(max(counts.sum(), 1) / np.maximum(holding, 1))
    owners, roles, others, times = predications.steps()
    terms = Terms(
        offsets=offsets_of(owners, size),
        role=roles,
        keys=seeded(keys, settings.seed)[others],
        weights=idf[others] * np.log1p(times),
        roles=role_vectors(predications, settings),
        tie_keys=seeded(~keys, settings.seed),
    )
    vectors = np.empty((size, space.words), np.uint64)

    def encode_from(first: int) -> int:
        rows = vectors[first : first + _ROWS_A_TASK]
        space.encode(terms, first, rows)
        return len(rows)

    for done in threaded(encode_from, range(0, size, _ROWS_A_TASK)):
        advance(done)
    return SemanticVectors(vectors)


def role_vectors(predications: Predications, settings: PsiSettings) -> Words:
    return settings.vector_space().elemental(
        [f"predicate {role}" for role in predications.roles], settings.seed
    )
