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
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.evaluation import cases, held_out, time_slice
from lbdgraph.options import Cues, HeldOut, Judging, Method, Scope, TimeSlice, given, split
from lbdgraph.results import Rows
lazy from lbdgraph.report import plots


@dataclass(frozen=True)
class Experiment:
    scope: Scope
    judging: Judging
    time_slice: TimeSlice
    method: Method
    cues: Cues
    held_out: HeldOut

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Experiment:
        return cls(*split(options, Scope, Judging, TimeSlice, Method, Cues, HeldOut))


def run(study: Study, experiment: Experiment) -> Rows[Any]:
    plot = Path(experiment.judging.plot) if experiment.judging.plot else None
    if plot:
        plots.check(plot)
    if experiment.method.hops == 3:
        raise LbdgraphError("An evaluation's candidates are two steps away: leave --hops out.")
    rows: Rows[Any]
    judging, options = experiment.judging, experiment.time_slice
    if experiment.cues.relation is not None or experiment.cues.cues is not None:
        for stray in given(options):
            raise LbdgraphError(f"{stray} does not go with --relation.")
        rows = _held_out(study, experiment)
    elif strays := given(experiment.cues, experiment.held_out):
        raise LbdgraphError(f"{strays[0]} needs a --relation to hold out.")
    elif options.cases is not None:
        if study.as_of or options.closed or options.half or judging.sample:
            raise LbdgraphError(
                "Each case has its own year and kind: "
                "give --cases without --as-of, --closed, --half or --sample."
            )
        rows = cases.evaluate(study, options.cases, judging.scorer, experiment.method, options.runs)
    elif study.as_of is not None:
        rows = Rows(
            time_slice.evaluate(study, judging, options, experiment.method), answers.left_out(study)
        )
    else:
        raise LbdgraphError(
            "Say what to judge by: --as-of YEAR, --cases FILE or --relation PREDICATE."
        )
    if plot:
        plots.draw(rows, plot)
    return rows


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
