"""The default order: a linear blend of path scores and vector similarities."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from lbdgraph.arrays import Indices, Scores, threaded
from lbdgraph.discovery.formulas import TopologyScorer, jaccard
from lbdgraph.discovery.neural import Cd2Scorer
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.similarity import LineScorer, PsiScorer
from lbdgraph.discovery.study import Study
from lbdgraph.options import Method
from lbdgraph.rankers import blend
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.ranking import ranks
from lbdgraph.snapshot.evidence import UNDATED

LATE_SHARE = 0.15  # of the dated links, held back to fit the blend on
QUERIES, FEWEST_QUERIES = 1500, 50
_SIMILARITIES = ("line", "psi")


@dataclass(frozen=True)
class Blend:
    weights: list[float]  # none if the graph has no past to learn from
    year: int | None = None


class DefaultScorer(Scorer):
    trained = True

    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        self._along_paths = {
            "paths": jaccard(study),
            "line": LineScorer(study, "line", method),
            "psi": PsiScorer(study, "psi", method),
        }
        self._inputs = self._along_paths | {
            name: TopologyScorer(study, name, method) for name in ("l3", "neighbour-jaccard")
        }

    @cached_property
    def _blend(self) -> Blend:
        study = self.study
        return study.cache.get(
            Blend, study.key(study.settings.line, study.settings.psi["binary"]), lambda: _fit(study)
        )

    @cached_property
    def _ranker(self) -> Scorer:
        return Cd2Scorer(self.study, "cd-2", self.method)

    @property
    def notes(self) -> list[str]:
        if self._blend.weights:
            return [f"The signals were weighed on the links that formed after {self._blend.year}."]
        return ["This graph has too few dated links to learn from, so the signals count equally."]

    def prepare(self, mode: str) -> None:
        _ = self._blend if mode == "open" else self._ranker

    def signals(self, source: int, candidates: Indices) -> dict[str, Scores]:
        return {
            name: scorer.targets(source, candidates).scores for name, scorer in self._inputs.items()
        }

    def targets(self, source: int, candidates: Indices) -> Scored:
        signals = self.signals(source, candidates)
        if self._blend.weights:
            return Scored(self._blend.weights @ _scaled(signals), signals)
        mean_rank = np.mean([ranks(scores) for scores in signals.values()], axis=0)
        return Scored(1 - (mean_rank - 1) / len(candidates), signals)

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        scored = self._ranker.paths(source, intermediates, target)
        signals = {
            name: scorer.paths(source, intermediates, target).scores
            for name, scorer in self._along_paths.items()
        }
        return Scored(scored.scores, signals | scored.signals)


def _scaled(signals: dict[str, Scores]) -> Scores:
    """Sums over paths span orders of magnitude."""
    return np.array(
        [s if name in _SIMILARITIES else np.log(s + 1e-6) for name, s in signals.items()]
    )


def _fit(study: Study) -> Blend:
    years = study.snapshot.first_years[study.snapshot.first_years != UNDATED]
    if len(years) == 0:
        return Blend([])
    earlier = study.at(int(np.quantile(years, 1 - LATE_SHARE)) - 1)
    queries = list(
        islice(Future.between(earlier.snapshot, study.snapshot).queries(seed=0), QUERIES)
    )
    if len(queries) < FEWEST_QUERIES:
        return Blend([])
    scorer = DefaultScorer(earlier, "default", Method())
    with study.progress(study.job("Fitting the blend"), None):
        lists = threaded(
            lambda q: (_scaled(scorer.signals(q.source, q.candidates)), q.gold), queries
        )
        return Blend(blend.fit(list(lists)).tolist(), earlier.as_of)
