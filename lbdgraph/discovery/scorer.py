"""The one shape that every scorer and ranker has."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lbdgraph.analogy.walks import Steps
from lbdgraph.arrays import NONE, Indices, Offsets, Scores
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.options import Method
from lbdgraph.scorers.three_steps import aggregated, within_three
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.predications import Predications


@dataclass(frozen=True, eq=False)
class Scored:
    scores: Scores  # higher is better
    signals: dict[str, Scores] = field(default_factory=dict)  # what went into them


@dataclass(frozen=True, eq=False)
class Routes:
    """The paths between two concepts. Rows are padded with NONE."""

    intermediates: Indices  # (paths, 1 or 2)
    scored: Scored
    roles: Indices | None = None  # (paths, 3) if each follows particular predicates
    predications: Predications | None = None  # which name the roles


class Scorer:
    """Making one builds what it needs. After that it may be called from several threads."""

    modes: tuple[str, ...] = ("open", "closed")
    trained = False  # so another seed gives other scores
    relation: str | None = None  # the predicate that its answers are known by; else any link

    def __init__(self, study: Study, name: str, method: Method) -> None:
        self.study, self.name, self.method, self.snapshot = study, name, method, study.snapshot

    @property
    def label(self) -> str:
        return self.name

    @property
    def notes(self) -> list[str]:
        """What a reader of its open discoveries should know."""
        return []

    @property
    def follows_links(self) -> bool:
        """Whether its paths are just those through each shared neighbour."""
        return self.method.hops != 3

    def known(self, source: int) -> Indices:
        return self.study.base.snapshot.neighbours_of(source)

    def candidates(self, source: int) -> Indices:
        """Ascending. They may include known answers."""
        if self.method.hops == 3:
            return within_three(self.snapshot, source)
        return two_hop_candidates(self.snapshot, source, linked_too=True)

    def targets(self, source: int, candidates: Indices) -> Scored:
        raise LbdgraphError(f"{self.label} ranks paths, so it needs a target as well as a source.")

    def pooled(self, one: Scores, other: Scores) -> Scores:
        """The scores from two concepts that stand as one source."""
        return one + other

    def back_tested(self, scores: Scores) -> Scores | None:
        """The share of pairs so scored that became links, if it was tested on the graph's past."""
        return None

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        raise LbdgraphError(
            f"{self.label} ranks targets, not the paths to one. Leave the target out."
        )

    def long_paths(self, slots: Offsets) -> Scores:
        """Paths of two or three steps on one scale, from (paths, 3) slots of their links."""
        return aggregated(self.study.weights("jaccard"), slots, "min")

    def routes(self, source: int, target: int) -> Routes:
        if self.method.hops != 3:
            intermediates = self.snapshot.intermediates(source, target)
            return Routes(intermediates[:, None], self.paths(source, intermediates, target))
        inner, _, _ = self._any_steps.between(source, target, (), self.snapshot.passable)
        (near, far), find = inner.T, self.snapshot.find
        short, ends = far == NONE, np.ones_like(near)
        slots = [
            find(source * ends, near),
            find(near, np.where(short, target, far)),
            np.where(short, NONE, find(far, target * ends)),
        ]
        return Routes(inner, Scored(self.long_paths(np.stack(slots, axis=1))))

    def path_scorer(self) -> Scorer:
        """What orders the paths to each of its targets."""
        return self

    @cached_property
    def _any_steps(self) -> Steps:
        """Every link, as if all had one predicate."""
        offsets, neighbours = self.snapshot.offsets, self.snapshot.neighbours
        return Steps(
            offsets,
            np.zeros_like(neighbours),
            neighbours,
            np.zeros(len(neighbours)),
            np.zeros(1, np.int32),
        )
