"""Broader and narrower concepts, by the MeSH tree and by predications such as ISA."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import NONE, Indices
from lbdgraph.discovery.study import Study

# How many levels each is followed. An ISA read from text errs, and errors would chain.
_LEVELS = {"ISA": 2, "IS_A": 2, "SUBCLASS_OF": 100}


class Hierarchy:
    def __init__(self, study: Study) -> None:
        self._snapshot = snapshot = study.base.snapshot
        subjects, predicates, objects, _ = snapshot.statements
        self._arrows = [
            (subjects[chosen], objects[chosen], _LEVELS[name])
            for number, name in enumerate(snapshot.predicates)
            if name in _LEVELS and (chosen := predicates == number).any()
        ]
        trees = study.evidence.concepts["tree"]
        self._places, self._holders = (
            pc.list_flatten(trees),
            pc.list_parent_indices(trees).to_numpy(),
        )

    def narrower(self, concept: int) -> Indices:
        found = [
            _closure(concept, parents, children, levels)
            for children, parents, levels in self._arrows
        ]
        found += [
            self._holding(pc.starts_with(self._places, f"{place}."))
            for place in self._places_of(concept)
        ]
        return _distinct(found, concept)

    def broader(self, concept: int) -> Indices:
        found = [
            _closure(concept, children, parents, levels)
            for children, parents, levels in self._arrows
        ]
        above = [
            place[:at]
            for place in self._places_of(concept)
            for at, sign in enumerate(place)
            if sign == "."
        ]
        if above:
            found.append(self._holding(pc.is_in(self._places, pa.array(above))))
        return _distinct(found, concept)

    def _places_of(self, concept: int) -> list[str]:
        return self._places.filter(self._holders == self._snapshot.members[concept]).to_pylist()

    def _holding(self, marked: pa.ChunkedArray) -> Indices:
        return self._snapshot.positions(self._holders[marked.to_numpy()])


def _closure(concept: int, tails: Indices, heads: Indices, levels: int) -> Indices:
    found = front = np.array([concept], np.int32)
    while levels and len(front := np.setdiff1d(heads[np.isin(tails, front)], found)):
        found, levels = np.union1d(found, front), levels - 1
    return found


def _distinct(found: list[Indices], concept: int) -> Indices:
    return np.setdiff1d(np.concatenate([*found, [NONE]]), [concept, NONE]).astype(np.int32)
