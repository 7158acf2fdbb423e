"""What a past snapshot can teach: its queries, each with a weighted sample of its candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lbdgraph.arrays import Mask, Offsets, Scores, Vectors
from lbdgraph.rankers.inputs import SIMPLE, Candidates, Inputs, Paths
from lbdgraph.scorers.future import Query

# The best candidates by any of these are all kept, and the rest ever more thinly.
_SCOUTS = [
    SIMPLE.index(name)
    for name in (
        "llr, min, sum",
        "counted walks of 3",
        "fresh close walks of 2",
        "close walks of 3",
        "through documents, then documents",
        "l3",
    )
]
_KEPT_BEST, _KEPT_ANY, _MOST_GOLD, _MOST_INTERMEDIATES = 12, 20, 100, 100
SCREEN = 100  # a document with more concepts is one


@dataclass(frozen=True, eq=False)
class OpenLesson:
    source: int
    candidates: Candidates
    simple: Vectors
    gold: Mask
    stands_for: Vectors  # one over the chance that each had to be kept
    worth: Vectors  # of gold in training: less from a screen, whose links all teach much the same

    def precision(self, scores: np.ndarray) -> Scores:
        """Average precision, as the sample estimates it: (..., candidates) -> (...)."""
        as_high = (scores[..., None, :] >= scores[..., self.gold, None]) * self.stands_for
        precisions = as_high[..., self.gold].sum(axis=-1) / as_high.sum(axis=-1)
        return np.average(precisions, axis=-1, weights=self.stands_for[self.gold])


@dataclass(frozen=True, eq=False)
class ClosedLesson:
    paths: Paths
    gold: Mask
    sizes: Vectors  # the logarithm of each intermediate's documents


def open_lesson(inputs: Inputs, query: Query, closeness: Vectors) -> OpenLesson:
    """`closeness` is that of each gold link, once it has formed."""
    simple, size = inputs.simple(query.source, query.candidates), len(query.candidates)
    places = np.full(size, size)
    for scout in _SCOUTS:
        order = np.argsort(-simple[:, scout])
        places[order] = np.minimum(places[order], np.arange(1, size + 1))
    chances = np.minimum(1, _KEPT_BEST / places + _KEPT_ANY / size)
    chances[query.gold] = np.maximum(
        chances[query.gold], min(1, _MOST_GOLD / max(len(query.gold), 1))
    )
    kept = np.flatnonzero(np.random.default_rng(query.source).random(size) < chances)
    some = query.candidates[kept]
    candidates = inputs.candidates(
        query.source, some, simple[kept], simple.max(axis=0), inputs.strongest(query.source, some)
    )
    worth = np.zeros(size, np.float32)
    worth[query.gold] = np.sqrt(np.minimum(1, SCREEN * closeness))
    return OpenLesson(
        query.source,
        replace(_halved(candidates), paths=_halved(candidates.paths)),
        simple[kept],
        np.isin(kept, query.gold),
        (1 / chances[kept]).astype(np.float32),
        worth[kept],
    )


def closed_lesson(inputs: Inputs, query: Query) -> ClosedLesson:
    assert query.target is not None
    gold = np.isin(np.arange(len(query.candidates)), query.gold)
    order = np.random.default_rng(query.source).permutation(len(gold))
    kept = np.concatenate(
        [order[gold[order] == side][:_MOST_INTERMEDIATES] for side in (True, False)]
    )
    intermediates = query.candidates[kept]
    sizes = np.log(np.diff(inputs.snapshot.held_offsets)[intermediates], dtype=np.float32)
    paths = inputs.between(query.source, intermediates, query.target)
    return ClosedLesson(_halved(paths), gold[kept], sizes)


def _halved[T: (Candidates, Paths)](told: T) -> T:
    """Lessons are most of training's memory, and logarithms need few digits."""
    return replace(told, numbers=told.numbers.astype(np.float16))


def joined_paths(some: Sequence[Paths]) -> Paths:
    return Paths(
        np.vstack([paths.numbers for paths in some]), np.vstack([paths.kinds for paths in some])
    )


def joined(some: Sequence[Candidates]) -> Candidates:
    counts: Offsets = np.concatenate([one.counts for one in some])
    numbers, types = (
        np.vstack([one.numbers for one in some]),
        np.vstack([one.types for one in some]),
    )
    return Candidates(numbers, types, counts, joined_paths([one.paths for one in some]))
