"""The batches and models that a store holds."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lbdgraph.errors import LbdgraphError
from lbdgraph.store.connection import Store

FORMAT = 1

# A batch is "staging" while only its claims exist, and "loading" while Neo4j may show a part of it.
# Undo takes it back through the same states.
STAGING, LOADING, FINISHED = "staging", "loading", "finished"
IMPORTING = "importing"  # Neo4j shows all of it and nothing else, and its claims are still to come


@dataclass(frozen=True)
class Batch:
    name: str
    state: str
    checksum: str
    loaded: str  # ISO 8601, in UTC
    files: list[str]
    predications: int
    mentions: int
    descriptions: int
    documents: int
    records: int  # of PubMed's, which replace those loaded before


@dataclass(frozen=True)
class Model:
    kind: str
    settings: dict[str, Any]
    graph_version: str | None  # of its vectors on the nodes; None if they are not all there


@dataclass(frozen=True)
class State:
    changes: int  # counts moves between states, so that a reader can tell if it was overtaken
    everything: list[Batch]  # in the order of loading
    models: dict[str, Model]

    @property
    def batches(self) -> list[Batch]:
        return [batch for batch in self.everything if batch.state == FINISHED]

    @property
    def unfinished(self) -> list[Batch]:
        return [batch for batch in self.everything if batch.state != FINISHED]

    @property
    def in_flux(self) -> bool:
        """Whether the nodes and relationships may show a part of a batch."""
        return any(batch.state in (LOADING, IMPORTING) for batch in self.everything)

    @property
    def version(self) -> str:
        return graph_version(self.batches)

    def batch(self, name: str) -> Batch:
        named = {batch.name: batch for batch in self.batches}
        if name not in named:
            raise LbdgraphError(
                f'There is no batch "{name}". The batches are: {", ".join(named) or "none"}.'
            )
        return named[name]


def graph_version(batches: Sequence[Batch]) -> str:
    """The order of loading counts only among PubMed's records."""
    revising = dict.fromkeys(batch.checksum for batch in reversed(batches) if batch.records)
    checksums = " ".join([*sorted({batch.checksum for batch in batches}), *revising])
    return hashlib.sha256(checksums.encode()).hexdigest()[:16]


def claimants(batches: Sequence[Batch]) -> list[tuple[str, str]]:
    """What the evidence depends on besides the graph's version: it names its batches."""
    return [(batch.name, batch.checksum) for batch in batches]


def read_state(store: Store) -> State:
    records = store.read("sync/state")
    if not records:
        return State(0, [], {})
    stored_format, changes, nodes, models = records[0]
    if stored_format > FORMAT:
        raise LbdgraphError(
            f"This graph is in format {stored_format}, and this lbdgraph reads up to {FORMAT}.\n"
            "Upgrade lbdgraph. Nothing was changed."
        )
    batches = [Batch(**{name: node[name] for name in Batch.__annotations__}) for node in nodes]
    return State(
        changes,
        batches,
        {
            m["kind"]: Model(m["kind"], json.loads(m["settings"]), m.get("graph_version"))
            for m in models
        },
    )
