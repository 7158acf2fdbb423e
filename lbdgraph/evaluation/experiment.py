"""From what `evaluate` was asked to the experiment that answers it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lbdgraph import lists
from lbdgraph.arrays import NONE
from lbdgraph.discovery import answers, names
from lbdgraph.discovery.cues import relation_of
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.evaluation import held_out, time_slice
from lbdgraph.options import Cues, HeldOut, Judging, Method, Scope, given, split
from lbdgraph.results import Rows
from lbdgraph.scorers.future import Future


@dataclass(frozen=True)
class Experiment:
    scope: Scope
    judging: Judging
    method: Method
    cues: Cues
    held_out: HeldOut

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Experiment":
        return cls(*split(options, Scope, Judging, Method, Cues, HeldOut))


def run(study: Study, experiment: Experiment) -> Rows[Any]:
    plot = Path(experiment.judging.plot) if experiment.judging.plot else None
    if plot:
        from lbdgraph.report import plots  # matplotlib is slow to import

        plots.check(plot)
    if experiment.cues.relation is not None or experiment.cues.cues is not None:
        rows = _held_out(study, experiment)
        if plot:
            plots.rediscovery(rows, plot)
        return rows
    for stray in given(experiment.cues, experiment.held_out):
        raise LbdgraphError(f"{stray} needs a --relation to hold out.")
    if study.as_of is None:
        raise LbdgraphError("Say what to judge by: --as-of YEAR, or --relation PREDICATE.")
    future = Future.between(study.snapshot, study.at(None).snapshot)
    queries = time_slice.queries_of(
        study, future, experiment.judging.sample, experiment.judging.seed
    )
    scorers = [
        make_scorer(study, name, experiment.method)
        for name in experiment.judging.scorer or ["default"]
    ]
    return Rows(time_slice.evaluate(study, future, queries, scorers), answers.left_out(study))


def _held_out(study: Study, experiment: Experiment) -> Rows[held_out.Rediscovery]:
    options, judging = experiment.held_out, experiment.judging
    entries = lists.entries(options.sources, lists.CONCEPTS)
    if entries is None and not options.source_type:
        raise LbdgraphError("Say whose answers to hold out: --sources FILE, or --source-type TYPE.")
    sources = np.flatnonzero(study.of_types(options.source_type)).astype(np.int32)
    if entries is not None:
        listed = study.snapshot.positions(names.resolve_all(study.evidence, entries))
        sources = np.intersect1d(sources, listed[listed != NONE])
    relation = relation_of(study, experiment.cues, sources)
    if judging.sample:
        answered = np.intersect1d(sources, relation.known[:, 0])
        sources = np.random.default_rng(judging.seed).permutation(answered)[: judging.sample]
    return held_out.evaluate(
        study,
        relation,
        sources,
        study.of_types(options.type),
        experiment.judging.scorer,
        options.top,
        judging.seed,
    )
