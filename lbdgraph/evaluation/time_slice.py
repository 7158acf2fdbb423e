"""Discovery by time slice: rank as of a year, and judge by the links that came after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from lbdgraph.arrays import Scores, threaded
from lbdgraph.discovery.formulas import jaccard
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Development, Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.evaluation.panels import Panel, named, panel_of, panels
from lbdgraph.evaluation.statistics import intervals, paired_test
from lbdgraph.options import Judging, Method, TimeSlice
from lbdgraph.scorers.future import Future, Query
from lbdgraph.scorers.measures import MAP, MRR, Measures, chance, measure

DEVELOPMENT_QUERIES = 1000
Queries = list[Callable[[], Query]]  # made when needed, since all their candidates may not fit


@dataclass(frozen=True)
class Evaluation:
    scorer: str
    queries: int
    mr: float
    mrr: float
    r_precision: float
    map: float
    map_low: float  # the 95% interval, over queries
    map_high: float
    map_sd: float | None  # over runs
    baseline: str  # the formula of the highest MAP
    p: float | None  # that the two MAPs differ by chance alone
    chance: Measures


def evaluate(
    study: Study, judging: Judging, options: TimeSlice, method: Method
) -> list[Evaluation]:
    mode = "closed" if options.closed else "open"
    names = named(judging.scorer, mode)
    queries = _queries(study, mode, options.half, judging.sample, judging.seed)
    if options.half == "test":
        study = replace(study, development=_development(study, mode))
    first = [panel for name in names for panel in panels(study, name, method, mode)]
    shown = sum(len(panel.labels) for panel in first)
    if all(panel.trained for panel in first):
        first.append(panel_of(jaccard(study), mode))
    labels = [label for panel in first for label in panel.labels]
    trained = np.array([panel.trained for panel in first for _ in panel.labels])

    measures, by_chance = _measure(study, first, queries)
    runs = np.repeat(measures[None], options.runs, axis=0)
    for run in range(1, options.runs if trained.any() else 1):
        again = [
            p
            for name in names
            for p in panels(study.reseeded(run), name, method, mode)
            if p.trained
        ]
        runs[run, trained] = _measure(study, again, queries)[0]

    means, precisions = runs.mean(axis=(0, 2)), runs[..., MAP].mean(axis=0)
    best = int(np.argmax(np.where(trained, -1, means[:, MAP])))
    bounds, p = (
        intervals(precisions, judging.seed),
        paired_test(precisions, precisions[best], judging.seed),
    )

    def row(i: int) -> Evaluation:
        mr, mrr, r_precision, map_ = means[i].tolist()
        spread = (
            float(runs[:, i, :, MAP].mean(axis=1).std(ddof=1))
            if options.runs > 1 and trained[i]
            else None
        )
        low, high = bounds[i].tolist()
        return Evaluation(
            labels[i],
            len(queries),
            mr,
            mrr,
            r_precision,
            map_,
            low,
            high,
            spread,
            labels[best],
            None if i == best else float(p[i]),
            by_chance,
        )

    return [row(i) for i in range(shown)]


def _queries(study: Study, mode: str, half: str | None, sample: int | None, seed: int) -> Queries:
    future = Future.between(study.snapshot, study.at(None).snapshot, half)
    if mode == "open":
        queries: Queries = [
            partial(future.query, query.source) for query in islice(future.queries(seed), sample)
        ]
    else:
        queries = [
            partial(replace, query)
            for query in islice(future.closed_queries(study.evidence, seed), sample)
        ]
    if not queries:
        explained = " by a document that names an intermediate" if mode == "closed" else ""
        raise LbdgraphError(
            f"No two concepts that were two steps apart in {study.as_of} were linked later"
            f"{explained}, so there is nothing to judge by.\n"
            "`lbdgraph status` shows the graph's years."
        )
    return queries


def _measure(study: Study, judged: Sequence[Panel], queries: Queries) -> tuple[Scores, Measures]:
    """(scorers, queries, measures), and the means that chance would give."""

    def judge(make: Callable[[], Query]) -> Scores:
        query = make()
        rows = [measure(panel.score(query), query.gold) for panel in judged]
        return np.vstack([*rows, chance(len(query.candidates), len(query.gold))])

    found = []
    # Each query has a core already, and more threads within it would only fight for them.
    with study.progress("Ranking", len(queries)) as advance, threadpool_limits(1):
        for measures in threaded(judge, queries):
            found.append(measures)
            advance(1)
    stacked = np.stack(found, axis=1)
    return stacked[:-1], Measures(*stacked[-1].mean(axis=0).tolist())


def _development(study: Study, mode: str) -> Development:
    """The paper keeps the epoch of the best MRR on the half that it is not tested on."""

    def merit(scorer: Scorer) -> float:
        queries = _queries(study, mode, "development", DEVELOPMENT_QUERIES, seed=0)
        return float(_measure(study, [panel_of(scorer, mode)], queries)[0][0, :, MRR].mean())

    return Development(mode, merit)
