"""Scorers that compare vectors."""

import numpy as np

from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.line.training import cosines
from lbdgraph.options import Method


class SimilarityScorer(Scorer):
    trained = True

    def pooled(self, one: Scores, other: Scores) -> Scores:
        return np.maximum(one, other)

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        """A path is as good as its intermediate is like the further of its ends."""
        return Scored(
            np.minimum(*(self.targets(end, intermediates).scores for end in (source, target)))
        )


class LineScorer(SimilarityScorer):
    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self._vectors = study.line

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(cosines(self._vectors, source, candidates).astype(np.float64))


class PsiScorer(SimilarityScorer):
    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self._space, self._vectors = study.settings.psi["binary"].vector_space(), study.psi()

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(self._space.similarity(self._vectors[source], self._vectors, candidates))
