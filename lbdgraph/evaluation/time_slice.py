"""Open discovery by time slice: rank as of a year, and judge by the links that came after."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lbdgraph.arrays import Scores, threaded
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.measures import Measures, chance, measure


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
    queries = [query.source for query in islice(future.queries(seed), sample)]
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
        query = future.query(source)
        scores = np.array([scorer.targets(source, query.candidates).scores for scorer in scorers])
        return np.vstack(
            [measure(scores, query.gold), chance(len(query.candidates), len(query.gold))]
        )

    for scorer in scorers:
        scorer.prepare()
    judged = []
    with study.progress("Ranking", len(queries)) as advance:
        for measures in threaded(judge, queries):
            judged.append(measures)
            advance(1)
    *means, by_chance = np.mean(judged, axis=0).tolist()
    return [
        Evaluation(s.label, len(queries), *mean, Measures(*by_chance))  # type: ignore[call-arg]
        for s, mean in zip(scorers, means)
    ]
