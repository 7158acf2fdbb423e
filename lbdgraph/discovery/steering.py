"""Turn what the user wants kept or left out into marks on a snapshot's concepts."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lbdgraph import lists
from lbdgraph.arrays import NONE, Indices, Mask
from lbdgraph.discovery import names
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import ConceptError, LbdgraphError
from lbdgraph.options import File, Novelty, Steering


def steer(study: Study, steering: Steering, drops_generic: bool) -> tuple[Study, Mask]:
    """A study whose paths keep to the intermediates allowed, and the candidates that are wanted."""
    allowed = ~_named(study, steering.exclude)
    if drops_generic:
        allowed &= ~study.generic
    if steering.max_degree is not None:
        allowed &= study.base.snapshot.degrees <= steering.max_degree
    wanted = allowed & study.of_types(steering.type)
    if steering.targets is not None:
        wanted &= listed(study, steering.targets)
    if steering.through:
        allowed = allowed & _named(study, steering.through, or_types=True)
    return replace(study, passable=None if allowed.all() else allowed), wanted


def known(scorer: Scorer, novelty: Novelty, source: int) -> Indices:
    """The answers that are no news."""
    if not novelty.known_by and novelty.known_from == 1:
        return scorer.known(source)
    study = scorer.study.base
    if predicates := novelty.known_by or ((scorer.relation,) if scorer.relation else ()):
        study = replace(study, scope=replace(study.scope, predicates=predicates))
    row = study.snapshot.row(source)
    return study.snapshot.neighbours[row][study.snapshot.documents[row] >= novelty.known_from]


def listed(study: Study, concepts: File | Iterable[str]) -> Mask:
    members = names.resolve_all(study.evidence, lists.entries(concepts, lists.CONCEPTS) or [])
    positions = study.snapshot.positions(members)
    return np.bincount(positions[positions != NONE], minlength=len(study.snapshot)) > 0


def _named(study: Study, texts: Iterable[str], or_types: bool = False) -> Mask:
    """Each text is a file of concepts, or else a type (if those are taken), or else a concept."""
    marked = np.zeros(len(study.snapshot), bool)
    for text in texts:
        with suppress(LbdgraphError):
            if or_types and not os.path.isfile(text):  # noqa: PTH113
                marked |= study.of_types([text])
                continue
        is_file = os.path.isfile(text)  # noqa: PTH113 (a Path raises on a long name)
        try:
            marked |= listed(study, text if is_file else [text])
        except ConceptError as error:
            also = "" if is_file else f"\nNor is it a file{' or a type' * or_types}."
            raise ConceptError(f"{error}{also}") from None
    return marked
