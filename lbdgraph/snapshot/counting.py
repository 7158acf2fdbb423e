"""Which evidence counts under a scope. Snapshots and the evidence shown both ask here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Mask
from lbdgraph.errors import LbdgraphError, one_of
from lbdgraph.options import Scope
from lbdgraph.snapshot.evidence import UNDATED, Evidence, last_year
from lbdgraph.spelling import CO_OCCURS, NEGATED, taxa_of, typed_predicate


@dataclass(frozen=True, eq=False)
class Counting:
    evidence: Evidence
    scope: Scope

    @cached_property
    def documents(self) -> Mask:
        evidence, scope = self.evidence, self.scope
        counted = ~evidence.retracted & (evidence.years <= last_year(scope.as_of))
        if scope.since is not None:
            counted &= (evidence.years > last_year(scope.since - 1)) & (evidence.years != UNDATED)
        if scope.publication_type:
            counted &= _holds(
                evidence.documents["publication_type"], scope.publication_type, "publication type"
            )
        return counted

    @cached_property
    def mentions_count(self) -> bool:
        """A mention has no system, species or score, so a filter on those leaves none."""
        return (
            self.scope.links != "stated"
            and not self._asks_quality
            and CO_OCCURS in self._predicates
        )

    def predications(self, rows: np.ndarray | slice = slice(None)) -> Mask:
        """Of these rows of the evidence's predications."""
        allowed = [
            self.scope.links != "co-occurring" and name.removeprefix(NEGATED) in self._predicates
            for name in self.evidence.predicates
        ]
        predicates, documents = (
            self.evidence.predications[1, rows],
            self.evidence.predications[3, rows],
        )
        counted = np.array(allowed, bool)[predicates] & self.documents[documents]
        if self._asks_quality:
            counted &= self._good[self.evidence.predications[5, rows]]
        return counted

    @property
    def _asks_quality(self) -> bool:
        return bool(self.scope.system or self.scope.species or self.scope.min_score is not None)

    @cached_property
    def _good(self) -> Mask:
        quality, scope = self.evidence.quality, self.scope
        good = np.ones(len(quality), bool)
        if scope.system:
            good &= _holds(quality["system"], scope.system, "experimental system")
        if scope.species:
            good &= _holds(quality["species"], taxa_of(scope.species, strict=False), "species")
        if scope.min_score is not None:
            good &= pc.greater_equal(quality["score"], scope.min_score).fill_null(False).to_numpy()
        return good

    @cached_property
    def _predicates(self) -> set[str]:
        known = [
            *dict.fromkeys(name.removeprefix(NEGATED) for name in self.evidence.predicates),
            CO_OCCURS,
        ]
        return {
            one_of(known, typed_predicate(name), "predicate") for name in self.scope.predicates
        } or set(known)


def _holds(column: pa.ChunkedArray, wanted: Sequence[str], what: str) -> Mask:
    """Marks the cells, joined by bars, that have any of these values."""
    pattern = rf"(^|\|)({'|'.join(map(re.escape, wanted))})($|\|)"
    found = pc.match_substring_regex(column, pattern, ignore_case=True).fill_null(False).to_numpy()
    if not found.any():
        known = sorted(
            {part for cell in column.unique().drop_null().to_pylist() for part in cell.split("|")}
        )
        raise LbdgraphError(
            f'No evidence has the {what} "{wanted[0]}". This graph has: '
            f"{', '.join(known[:60]) or 'none'}."
        )
    return found
