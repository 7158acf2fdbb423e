"""Build a graph's models, and record them in Neo4j."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import ModelSettings, Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.line.training import LineSettings
from lbdgraph.psi.encoding import PsiSettings
from lbdgraph.rankers.settings import RankerSettings
from lbdgraph.results import Built
from lbdgraph.store import State, Writer, vectors

KINDS = {"psi": "psi_binary", "line": "line", "ranker": "ranker"}  # as typed: as in Neo4j


def chosen_settings(state: State) -> ModelSettings:
    """Settings given to `build` stay with the graph, for every later command."""

    def saved(kind: str) -> dict[str, Any]:
        return state.models[kind].settings if kind in state.models else {}

    return ModelSettings(
        LineSettings(**saved("line")),
        PsiSettings(**saved("psi_binary")),
        RankerSettings(**saved("ranker")),
    )


def changed(settings: ModelSettings, models: list[str], changes: dict[str, Any]) -> ModelSettings:
    changes = {name: value for name, value in changes.items() if value is not None}
    if "dimensions" in changes and len(models) > 1:
        raise LbdgraphError("Say whose --dimensions: `build psi` or `build line`.")
    unused = set(changes)
    for model in models:
        old = getattr(settings, model)
        own = {name: value for name, value in changes.items() if hasattr(old, name)}
        settings, unused = replace(settings, **{model: replace(old, **own)}), unused - set(own)
    if unused:
        raise LbdgraphError(
            f"--{min(unused).replace('_', '-')} is not a setting of {' or '.join(models)}."
        )
    return settings


def build(study: Study, model: str) -> Built:
    if model == "ranker":
        scorer = make_scorer(study, "default")
        scorer.prepare()
        make_scorer(study, "cd-2")
    else:
        make_scorer(study, model)
    return Built(KINDS[model], len(study.snapshot), asdict(getattr(study.settings, model)))


def store(writer: Writer, study: Study, built: Built, graph_version: str) -> None:
    assert study.as_of is None and study.links == "all"  # the nodes hold the whole graph's vectors
    with vectors.storing(writer, built.model, built.settings, graph_version):
        if built.model == "ranker":
            return
        rows = study.snapshot.degrees > 0 if built.model == "line" else slice(None)
        members, ids = study.snapshot.members[rows], study.evidence.concepts["id"]
        having = ids.take(members).to_pylist()
        vectors.clear(
            writer, built.model, ids.take(np.delete(np.arange(len(ids)), members)).to_pylist()
        )
        with study.progress(f"Storing {built.model} on the nodes", len(having)) as advance:
            if built.model == "line":
                writer.wait()
                vectors.put_line(writer, having, study.line[rows], advance)
                vectors.index_line(writer, study.line.shape[1])
            else:
                vectors.put_psi(writer, built.model, having, study.psi, advance)
