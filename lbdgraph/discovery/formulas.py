"""The scorers that need no training."""

import numpy as np

from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.options import Method
from lbdgraph.scorers.paths import ACCUMULATORS, AGGREGATORS, intermediate_scores, path_scores
from lbdgraph.scorers.three_steps import aggregated, three_step_scores
from lbdgraph.scorers.topology import TOPOLOGY, common_neighbours


class LinkScorer(Scorer):
    """A link metric, aggregated along each path and accumulated over a target's paths."""

    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self.weights = study.weights(name)

    @property
    def label(self) -> str:
        return f"{self.name}, {self.method.aggregate}, {self.method.accumulate}"

    def pooled(self, one: Scores, other: Scores) -> Scores:
        return one + other if self.method.accumulate == "sum" else np.maximum(one, other)

    def targets(self, source: int, candidates: Indices) -> Scored:
        aggregate, accumulate = self.method.aggregate, self.method.accumulate
        scores = path_scores(self.snapshot, self.weights[:, None], source, candidates)
        scores = scores[:, ACCUMULATORS.index(accumulate), AGGREGATORS.index(aggregate), 0]
        if self.method.hops == 3:
            longer, reached = three_step_scores(
                self.snapshot, self.weights, source, aggregate, accumulate
            )
            has_short = common_neighbours(self.snapshot, source)[candidates] > 0
            both = np.where(has_short, self.pooled(scores, longer[candidates]), longer[candidates])
            scores = np.where(reached[candidates], both, scores)
        return Scored(scores)

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        scores = intermediate_scores(
            self.snapshot, self.weights[:, None], source, intermediates, target
        )
        return Scored(scores[:, AGGREGATORS.index(self.method.aggregate), 0])

    def long_paths(self, slots: np.ndarray) -> Scores:
        return aggregated(self.weights, slots, self.method.aggregate)


def jaccard(study: Study, hops: int | None = None) -> LinkScorer:
    return LinkScorer(study, "jaccard", Method(hops=hops))


class TopologyScorer(Scorer):
    modes = ("open",)

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(TOPOLOGY[self.name](self.snapshot, source)[candidates])

    def path_scorer(self) -> Scorer:
        return jaccard(self.study, self.method.hops)
