"""Open discovery by time slice: rank as of a year, and judge by the links that came after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Scores, threaded
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.evaluation.measures import Measures, chance, measure
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.future import Future


@dataclass(frozen=True)
class Evaluation:
    scorer: str
    queries: int
    mr: float
    mrr: float
    r_precision: float
    map: float
    chance: Measures


def queries_of(study: Study, future: Future, sample: int | None, seed: int) -> list[int]:
    """The concepts that gain a link to one of their candidates."""
    queries = []
    for source in np.random.default_rng(seed).permutation(future.sources).tolist():
        if len(queries) == sample:
            break
        if len(future.gold(source, two_hop_candidates(study.snapshot, source))):
            queries.append(source)
    if not queries:
        raise LbdgraphError(
            f"No two concepts that were two steps apart in {study.as_of} were linked later, "
            "so there is nothing to judge by.\n`lbdgraph status` shows the graph's years."
        )
    return sorted(queries)


def evaluate(
    study: Study, future: Future, queries: list[int], scorers: Sequence[Scorer]
) -> list[Evaluation]:
    def judge(source: int) -> Scores:
        candidates = two_hop_candidates(study.snapshot, source)
        gold = future.gold(source, candidates)
        scores = np.array([scorer.targets(source, candidates).scores for scorer in scorers])
        return np.vstack([measure(scores, gold), chance(len(candidates), len(gold))])

    for scorer in scorers:
        scorer.prepare()
    judged = []
    with study.progress("Ranking", len(queries)) as advance:
        for measures in threaded(judge, queries):
            judged.append(measures)
            advance(1)
    *means, by_chance = np.mean(judged, axis=0).tolist()
    return [
        Evaluation(s.label, len(queries), *mean, chance=Measures(*by_chance))
        for s, mean in zip(scorers, means)
    ]
