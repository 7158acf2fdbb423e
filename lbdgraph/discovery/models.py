"""Build a graph's models, record them in Neo4j, and read its vectors back."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import ModelSettings, Study
from lbdgraph.errors import LbdgraphError, one_of
from lbdgraph.options import Method, flag
from lbdgraph.progress import ignore
from lbdgraph.psi.settings import SPACES
from lbdgraph.results import Built
from lbdgraph.store import State, Store, Writer, read_state, vectors

VECTORS = {"psi_binary": "binary", "psi_complex": "complex", "line": None}  # each with its space
KINDS = [*VECTORS, "ranker"]  # as Neo4j has them


def kinds_of(model: str | None, space: str | None) -> list[str]:
    model = one_of(["psi", "line", "ranker"], model, "model") if model else "psi" if space else ""
    if space is None:
        return [kind for kind in KINDS if kind.startswith(model)]
    if model != "psi":
        raise LbdgraphError(f"--space is not a setting of {model}.")
    return [f"psi_{one_of(SPACES, space, 'space')}"]


def chosen_settings(state: State) -> ModelSettings:
    """Settings given to `build` stay with the graph, for every later command."""
    settings = ModelSettings()
    for kind in state.models.keys() & KINDS:
        settings = _with(
            settings, kind, replace(_of(settings, kind), **state.models[kind].settings)
        )
    return settings


def changed(study: Study, kinds: list[str], changes: dict[str, Any], reset: bool) -> Study:
    if "dimensions" in changes and "line" in kinds and len(kinds) > 1:
        raise LbdgraphError("Say whose --dimensions: `build psi` or `build line`.")
    settings, unused = study.settings, set(changes)
    for kind in kinds:
        old = _of(ModelSettings() if reset else settings, kind)
        own = {name: value for name, value in changes.items() if name in asdict(old)}
        settings, unused = _with(settings, kind, replace(old, **own)), unused - set(own)
        if space := VECTORS.get(kind):
            for name in replace(type(old).of(space), **own).named_predicates:
                study.predications.number(name)  # a slip would otherwise be stored with the graph
    if unused:
        raise LbdgraphError(f"{flag(min(unused))} is not a setting of {' or '.join(kinds)}.")
    return replace(study, settings=settings)


def build(study: Study, kind: str, device: str = "auto") -> Built:
    if kind == "ranker":
        make_scorer(study, "default", Method(device=device))
    else:
        vectors_of(study, kind)
    return Built(kind, len(study.snapshot), _plain(_of(study.settings, kind)))


def vectors_of(study: Study, kind: str) -> NDArray[Any]:
    space = VECTORS[kind]
    return study.psi(space) if space else study.line


def as_on_nodes(study: Study, kind: str) -> NDArray[Any]:
    """The nodes hold the whole graph's vectors, with nothing held out."""
    if VECTORS[kind]:
        whole = replace(_of(study.settings, kind), hold_out=())
        study = replace(study, settings=_with(study.settings, kind, whole))
    return vectors_of(study, kind)


def is_stored(state: State, kind: str, settings: dict[str, Any]) -> bool:
    model = state.models.get(kind)
    return model is not None and (model.settings, model.graph_version) == (settings, state.version)


def store(writer: Writer, study: Study, built: Built, graph_version: str) -> None:
    kind = built.model
    values = as_on_nodes(study, kind) if kind in VECTORS else None
    with vectors.storing(writer, kind, built.settings, graph_version):
        if values is None:
            return
        rows = study.snapshot.degrees > 0 if kind == "line" else slice(None)
        members, ids = study.snapshot.members[rows], study.evidence.concepts["id"]
        having = ids.take(members).to_pylist()
        vectors.clear(writer, kind, ids.take(np.delete(np.arange(len(ids)), members)).to_pylist())
        with study.progress(f"Storing {kind} on the nodes", len(having)) as advance:
            if kind == "line":
                writer.wait()
                vectors.put_line(writer, having, values[rows], advance)
                vectors.index_line(writer, values.shape[1])
            else:
                vectors.put_psi(writer, kind, having, values, advance)


def warmed(study: Study, store: Store, state: State) -> Study:
    """One whose LINE starts from the vectors on the nodes."""
    settings, stored = study.settings.line, state.models.get("line")
    if not stored or any(
        stored.settings[name] != getattr(settings, name) for name in ("dimensions", "order")
    ):
        raise LbdgraphError("--warm-start needs LINE vectors of that width and order on the nodes.")
    start = np.zeros((len(study.snapshot), settings.dimensions), np.float32)
    vectors.read_into(start, store, "line", study.ids(), ignore)
    return replace(study, warm_start=start)


def recalling(store: Store, state: State) -> Callable[[Study, str, Any], NDArray[Any] | None]:
    def recall(study: Study, kind: str, settings: Any) -> NDArray[Any] | None:
        wanted = _plain(settings)
        if kind in state.models and VECTORS[kind]:
            wanted["hold_out"] = state.models[kind].settings["hold_out"]
        if not is_stored(state, kind, wanted):
            return None
        ids = study.ids()
        if kind == "line":
            found: NDArray[Any] = np.zeros((len(ids), settings.dimensions), np.float32)
        else:
            found = np.zeros((len(ids), settings.vector_space().words), np.uint64)
        with study.progress(f"Reading {kind} from the nodes", len(ids)) as advance:
            whole = vectors.read_into(found, store, kind, ids, advance)
        return found if whole and read_state(store) == state else None  # or a writer came between

    return recall


def _plain(settings: Any) -> dict[str, Any]:
    return json.loads(json.dumps(asdict(settings)))


def _of(settings: ModelSettings, kind: str) -> Any:
    space = VECTORS.get(kind)
    return settings.psi[space] if space else getattr(settings, kind)


def _with(settings: ModelSettings, kind: str, own: Any) -> ModelSettings:
    space = VECTORS.get(kind)
    return replace(settings, **({"psi": {**settings.psi, space: own}} if space else {kind: own}))
