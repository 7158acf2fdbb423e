"""Semantic vectors: each concept bundles the predications it takes part in."""

from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Words, offsets_of, threaded
from lbdgraph.progress import Advance, ignore
from lbdgraph.psi.settings import PsiSettings
from lbdgraph.psi.space import Terms, seeded
from lbdgraph.snapshot.predications import Predications

_ROWS_A_TASK = 256


@dataclass(frozen=True, eq=False)
class SemanticVectors:
    vectors: Words  # (concepts, words)


def encode(
    predications: Predications, keys: Words, settings: PsiSettings, advance: Advance = ignore
) -> SemanticVectors:
    """The predications are those that `settings.select` has kept."""
    space = settings.vector_space()
    size = len(keys)
    total = max(predications.statements[3].sum(), 1)
    idf = np.log(total / np.maximum(predications.frequencies(size), 1))
    owners, roles, others, times = predications.steps()
    terms = Terms(
        offsets=offsets_of(owners, size),
        role=roles,
        keys=seeded(keys, settings.seed)[others],
        weights=(idf if "idf" in settings.weighting else np.ones(size))[others]
        * (np.log1p(times) if "log" in settings.weighting else times),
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
