"""The neural paper's rankers, as scorers."""

import numpy as np

from lbdgraph.arrays import Indices
from lbdgraph.discovery.formulas import jaccard
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.options import Method
from lbdgraph.rankers import cd2
from lbdgraph.rankers.network import Network


class Cd2Scorer(Scorer):
    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self._settings, self._vectors = study.settings.ranker, study.line

        def build() -> Network:
            with study.progress(study.job("Training CD-2"), self._settings.epochs) as advance:
                return cd2.train(self.snapshot, self._vectors, self._settings, advance)

        self._network = study.cache.get(
            Network, study.key(study.settings.line, self._settings), build
        )

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        if not self._network.weights:  # the graph has no triangle to learn from
            return jaccard(self.study).paths(source, intermediates, target)
        paths = np.stack(np.broadcast_arrays(source, intermediates, target), axis=1)
        scores = cd2.score(self._network, self._vectors, paths, self._settings.combine_nodes)
        return Scored(scores, {"ranker": scores})
