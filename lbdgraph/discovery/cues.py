"""The pairs that an analogy learns from, turned so that the source's end comes first."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from lbdgraph import lists
from lbdgraph.arrays import Indices, Mask, distinct
from lbdgraph.discovery import names
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.options import Cues
from lbdgraph.results import Entry


@dataclass(frozen=True, eq=False)
class Relation:
    predicate: str | None  # None if the user's pairs are all that defines it
    source_is: str
    known: Indices  # (pairs, 2) all that the graph or the user states
    cues: Indices  # (pairs, 2)
    pool: Indices  # the concepts that could be an answer, ascending

    @property
    def key(self) -> str:
        return hashlib.sha256(self.cues.tobytes() + b"|" + self.pool.tobytes()).hexdigest()

    def answers(self, source: int) -> Indices:
        return self.known[self.known[:, 0] == source, 1]

    def like(self, example: int) -> Relation:
        return replace(self, cues=self.known[self.known[:, 0] == example])


def relation_of(study: Study, options: Cues, sources: Indices) -> Relation:
    predications, predicate = study.predications, None
    stated, listed = np.empty((0, 2), np.int32), lists.entries(options.cues, lists.PAIRS)
    if options.relation is not None:
        number = predications.number(options.relation)
        predicate = predications.predicates[number]
        stated = predications.statements[0:3:2].compress(predications.statements[1] == number, 1).T
        if predications.symmetric[number]:
            stated = np.vstack([stated, stated[:, ::-1]])
    cues = stated if listed is None else _located(study, listed)
    for name in options.cue_type:
        cues = cues[study.of_types([name])[cues].any(axis=1)]
    cues = cues[cues[:, 0] != cues[:, 1]]
    if not len(cues):
        raise LbdgraphError("There are no cues of those types with evidence in this graph.")

    def turned(pairs: Indices, side: str) -> Indices:
        return _distinct(pairs if side == "subject" else pairs[:, ::-1])

    side = options.source_is or _likelier_end(study, stated if len(stated) else cues, sources)
    # A file may have its columns either way round.
    cues = turned(
        cues, side if listed is None or options.source_is else _likelier_end(study, cues, sources)
    )
    known = _distinct(np.vstack([turned(stated, side), cues]))
    return Relation(predicate, side, known, cues, _akin(study, cues[:, 1]))


def _distinct(pairs: Indices) -> Indices:
    packed = distinct(pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1])
    return np.stack([packed >> 32, packed], axis=1).astype(np.int32)


def _located(study: Study, listed: Sequence[Entry]) -> Indices:
    """Pairs with an end that had no evidence yet are no cues."""
    members = np.stack(
        [names.resolve_all(study.evidence, listed, end) for end in ("subject", "object")], axis=1
    )
    pairs = study.snapshot.positions(members)
    return pairs[(pairs >= 0).all(axis=1)]


def _likelier_end(study: Study, pairs: Indices, sources: Indices) -> str:
    """By the sources' own pairs; failing that their types; failing that what they take part in."""
    size = len(study.snapshot)
    asked = _marked(sources, size)
    subjects, predicates, objects, _ = study.predications.statements
    roles = 2 * len(study.predications.predicates)

    def profile(concepts: Mask) -> np.ndarray:
        held = np.concatenate(
            [2 * predicates[concepts[subjects]], 2 * predicates[concepts[objects]] + 1]
        )
        counts = np.sqrt(np.bincount(held, minlength=roles))
        return counts / max(float(np.linalg.norm(counts)), 1)

    akin = _marked(_akin(study, sources), size)

    def likeness(end: Indices) -> tuple[float, ...]:
        alike = profile(asked) @ profile(_marked(end, size))
        return int(asked[end].sum()), int(akin[end].sum()), alike

    return "subject" if likeness(pairs[:, 0]) >= likeness(pairs[:, 1]) else "object"


def _akin(study: Study, concepts: Indices) -> Indices:
    """These concepts, and those that share a type with any. A concept with no type is like all."""
    types = study.evidence.concepts["types"].take(study.snapshot.members[distinct(concepts)])
    typed = pc.list_value_length(types).to_numpy().all()
    wanted = pc.list_flatten(types).unique().to_pylist() if typed else []
    return np.flatnonzero(study.of_types(wanted)).astype(np.int32)


def _marked(concepts: Indices, size: int) -> Mask:
    return np.bincount(concepts, minlength=size) > 0
