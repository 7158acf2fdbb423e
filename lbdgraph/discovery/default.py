"""The default order: a linear blend of path scores and vector similarities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.formulas import TopologyScorer, jaccard
from lbdgraph.discovery.neural import Cd2Scorer
from lbdgraph.discovery.ranking import ranks
from lbdgraph.discovery.scorer import Method, Scored, Scorer
from lbdgraph.discovery.similarity import LineScorer, PsiScorer
from lbdgraph.discovery.study import Study
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.future import Future


@dataclass(frozen=True, eq=False)
class Blend:
    weights: list[float]
    year: int | None


class DefaultScorer(Scorer):
    def __init__(self, study: Study, method: Method) -> None:
        super().__init__(study, method)
        self._inputs = {
            "paths": jaccard(study),
            "line": LineScorer(study, method),
            "psi": PsiScorer(study, method),
        }

    def signals(self, source: int, candidates: Indices) -> dict[str, Scores]:
        inputs = self._inputs | {
            n: TopologyScorer(self.study, Method(n)) for n in ("l3", "resource-allocation")
        }
        return {name: scorer.targets(source, candidates).scores for name, scorer in inputs.items()}

    @cached_property
    def _blend(self) -> Blend:
        return self.study.cache.get(
            Blend, self.study.key(self.study.settings), lambda: _fit(self.study)
        )

    def prepare(self) -> None:
        _ = self._blend

    def targets(self, source: int, candidates: Indices) -> Scored:
        signals = self.signals(source, candidates)
        if self._blend.year is None:
            return Scored(
                1 - np.mean([ranks(s) for s in signals.values()], axis=0) / max(len(candidates), 1),
                signals,
            )
        return Scored(_features(signals) @ self._blend.weights, signals)

    @cached_property
    def _ranker(self) -> Scorer:
        return Cd2Scorer(self.study, self.method)

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        scored = self._ranker.paths(source, intermediates, target)
        signals = {
            n: s.paths(source, intermediates, target).scores for n, s in self._inputs.items()
        }
        return Scored(scored.scores, signals | scored.signals)


def _features(signals: dict[str, Scores]) -> Scores:
    return np.stack(
        [s if n in ("line", "psi") else np.log(s + 1e-4) for n, s in signals.items()], axis=1
    )


def _fit(study: Study) -> Blend:
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    years = study.snapshot.first_years[study.snapshot.first_years != UNDATED]
    if len(years) < 1000:
        return Blend([], None)
    year = int(np.quantile(years, 0.85)) - 1
    earlier = DefaultScorer(study.at(year), Method())
    future, lists = Future.between(earlier.snapshot, study.snapshot), []
    for source in np.random.default_rng(0).permutation(future.sources)[:600]:
        candidates = two_hop_candidates(earlier.snapshot, source)
        if len(gold := future.gold(source, candidates)):
            lists.append((_features(earlier.signals(source, candidates)), gold))
    if len(lists) < 30:
        return Blend([], None)

    def loss(weights: Scores) -> tuple[float, Scores]:
        logs = [log_softmax(x @ weights) for x, _ in lists]
        slopes = [np.exp(log) @ x - x[gold].mean(0) for log, (x, gold) in zip(logs, lists)]
        return -np.mean([log[gold].mean() for log, (_, gold) in zip(logs, lists)]), np.mean(
            slopes, axis=0
        )

    return Blend(minimize(loss, np.zeros(lists[0][0].shape[1]), jac=True).x.tolist(), year)
