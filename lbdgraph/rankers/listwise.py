"""Train the default ranker on lessons, by losses over each query's whole list."""

from collections.abc import Sequence

import numpy as np

from lbdgraph.arrays import Offsets, Vectors, places_within
from lbdgraph.rankers import attention
from lbdgraph.rankers.lessons import ClosedLesson, OpenLesson, joined, joined_paths
from lbdgraph.rankers.network import Array, Weights, rows_of
from lbdgraph.rankers.training import Trainer

# A paper is likelier to name a concept that many papers name. This much of that is given to the
# network in training, so that it is not in the scores that the network learns.
HUB_DISCOUNT = 0.5
_SOFTMAX_WEIGHT, _CLOSED_WEIGHT = 0.1, 0.1
_GOLD_A_QUERY = 8
_ABSENT = -1e4


def standardising(lessons: Sequence[OpenLesson]) -> dict[str, Vectors]:
    sample = joined([lesson.candidates for lesson in lessons[:: len(lessons) // 1000 + 1]])
    return attention.scales("candidate", sample.numbers) | attention.scales(
        "path", sample.paths.numbers
    )


def train(
    start: Weights,
    fixed: Weights,
    lessons: Sequence[OpenLesson],
    closed: Sequence[ClosedLesson],
    trainer: Trainer,
) -> dict[str, Vectors]:
    """The attention also learns which intermediates a link's first paper names."""
    constants = {name: trainer.tensor(value) for name, value in fixed.items()}
    random = np.random.default_rng(trainer.schedule.seed)

    def grid(values: Array, sizes: Offsets, gap: float = 0) -> Array:
        """A row for each query."""
        values = (
            trainer.tensor(np.concatenate(values)).float() if isinstance(values, list) else values
        )
        rows = values.new_full((len(sizes), sizes.max()), gap)
        rows[np.repeat(np.arange(len(sizes)), sizes), places_within(sizes)] = values
        return rows

    def open_loss(weights: Weights, some: list[OpenLesson]) -> Array:
        sizes = np.array([len(lesson.gold) for lesson in some])
        scores = grid(
            attention.scores(weights, joined([one.candidates for one in some])), sizes, _ABSENT
        )
        stands_for = grid([one.stands_for for one in some], sizes)
        gold = grid([one.gold for one in some], sizes) * stands_for
        worth = grid([one.worth for one in some], sizes)
        softmax = _softmax_loss(scores + stands_for.clamp(min=1).log(), scores, gold, worth)
        # Precision at some of the gold, with a sigmoid for "ranks above". Its root flattens it.
        picked = [random.permutation(np.flatnonzero(one.gold))[:_GOLD_A_QUERY] for one in some]
        counts = np.array([len(places) for places in picked])
        query, place = np.repeat(np.arange(len(some)), counts), np.concatenate(picked)
        above = (rows_of(scores, query) - scores[query, place][:, None]).sigmoid()
        precision = ((above * gold[query]).sum(1) + 0.5) / (
            (above * stands_for[query]).sum(1) + 0.5
        )
        shares = trainer.tensor(1 / counts[query] / len(some)).float() * worth[query, place]
        return _SOFTMAX_WEIGHT * softmax - (2 * precision.sqrt() * shares).sum()

    def closed_loss(weights: Weights, some: list[ClosedLesson]) -> Array:
        sizes = np.array([len(lesson.gold) for lesson in some])
        logits = attention.path_outputs(weights, joined_paths([one.paths for one in some]))[:, 0]
        scores = grid(logits, sizes, _ABSENT) + HUB_DISCOUNT * grid(
            [one.sizes for one in some], sizes
        )
        return _softmax_loss(scores, scores, grid([one.gold for one in some], sizes))

    def loss(weights: Weights, rows: Offsets) -> Array:
        weights = {**weights, **constants}
        total = open_loss(weights, [lessons[row] for row in rows])
        if closed:
            drawn = random.integers(len(closed), size=len(rows))
            total = total + _CLOSED_WEIGHT * closed_loss(weights, [closed[row] for row in drawn])
        return total

    return trainer.fit(start, len(lessons), loss)


def _softmax_loss(everyone: Array, scores: Array, gold: Array, worth: Array = 1) -> Array:
    surprise = everyone.logsumexp(1, keepdim=True) - scores
    return ((surprise * gold * worth).sum(1) / gold.sum(1)).mean()
