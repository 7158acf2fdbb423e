"""Scorers as an evaluation calls them: a whole family in one pass, where that is cheaper."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lbdgraph.arrays import Scores
from lbdgraph.discovery.neural import LinkClassifier
from lbdgraph.discovery.registry import SCORERS, make_scorer
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, one_of
from lbdgraph.options import COMBINATIONS, Method
from lbdgraph.scorers.future import Query
from lbdgraph.scorers.paths import ACCUMULATORS, AGGREGATORS, intermediate_scores, path_scores

FAMILIES = ("lion", "neural")


@dataclass(frozen=True)
class Panel:
    labels: list[str]
    score: Callable[[Query], Scores]  # (labels, candidates)
    trained: bool


def named(names: Sequence[str], mode: str | None = None) -> list[str]:
    """Spelt as the registry has them. With a mode, every one must be able to answer in it."""
    names = [one_of([*SCORERS, *FAMILIES], name, "scorer") for name in names or ["default"]]
    for name in names:
        if mode and not answers_in(name, mode):
            raise LbdgraphError(f"{name} does no {mode} discovery.")
    return list(dict.fromkeys(names))


def answers_in(name: str, mode: str) -> bool:
    return name in FAMILIES or mode in SCORERS[name].modes


def panels(study: Study, name: str, method: Method, mode: str) -> Iterator[Panel]:
    if name == "lion":
        yield _along_links(
            study, {metric: study.weights(metric) for metric in study.metrics}, mode, trained=False
        )
    elif name == "neural":
        methods = [replace(method, combine_nodes=how) for how in COMBINATIONS]
        first, second = ("od-1", "od-2") if mode == "open" else ("cd-1", "cd-2")
        weights = {
            f"{first}, {m.combine_nodes}": LinkClassifier(study, first, m).weights for m in methods
        }
        yield _along_links(study, weights, mode, trained=True)
        yield from (panel_of(make_scorer(study, second, m), mode) for m in methods)
    else:
        yield panel_of(
            make_scorer(study.without_generic() if name == "default" else study, name, method), mode
        )


def panel_of(scorer: Scorer, mode: str) -> Panel:
    def score(query: Query) -> Scores:
        if query.target is None:
            return scorer.targets(query.source, query.candidates).scores[None]
        return scorer.paths(query.source, query.candidates, query.target).scores[None]

    label = (
        scorer.label
        if mode == "open"
        else scorer.label.removesuffix(f", {scorer.method.accumulate}")
    )
    return Panel([label], score, scorer.trained)


def _along_links(study: Study, columns: Mapping[str, Scores], mode: str, trained: bool) -> Panel:
    snapshot, weights = study.snapshot, np.stack(list(columns.values()), axis=1)

    def score(query: Query) -> Scores:
        if query.target is None:
            scores = path_scores(snapshot, weights, query.source, query.candidates)
        else:
            scores = intermediate_scores(
                snapshot, weights, query.source, query.candidates, query.target
            )
        return scores.reshape(len(query.candidates), -1).T

    ways = product(*[ACCUMULATORS] * (mode == "open"), AGGREGATORS, columns)
    return Panel([", ".join(reversed(way)) for way in ways], score, trained)
