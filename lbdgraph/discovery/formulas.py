"""The scorers that need no training."""

from lbdgraph.arrays import Indices
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.options import Method
from lbdgraph.scorers.paths import ACCUMULATORS, AGGREGATORS, intermediate_scores, path_scores
from lbdgraph.scorers.topology import TOPOLOGY


class LinkScorer(Scorer):
    """A link metric, aggregated along each path and accumulated over a target's paths."""

    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self.weights = study.weights(name)

    @property
    def label(self) -> str:
        return f"{self.name}, {self.method.aggregate}, {self.method.accumulate}"

    def targets(self, source: int, candidates: Indices) -> Scored:
        scores = path_scores(self.snapshot, self.weights[:, None], source, candidates)
        return Scored(
            scores[
                :,
                ACCUMULATORS.index(self.method.accumulate),
                AGGREGATORS.index(self.method.aggregate),
                0,
            ]
        )

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        scores = intermediate_scores(
            self.snapshot, self.weights[:, None], source, intermediates, target
        )
        return Scored(scores[:, AGGREGATORS.index(self.method.aggregate), 0])


def jaccard(study: Study) -> LinkScorer:
    return LinkScorer(study, "jaccard", Method())


class TopologyScorer(Scorer):
    modes = ("open",)

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(TOPOLOGY[self.name](self.snapshot, source)[candidates])

    def path_scorer(self) -> Scorer:
        return jaccard(self.study)
