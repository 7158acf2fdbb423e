"""The one shape that every scorer and ranker has."""

from dataclasses import dataclass, field

from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.options import Method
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

    def prepare(self, mode: str) -> None:
        """Build ahead what only open or only closed discovery needs."""

    def known(self, source: int) -> Indices:
        return self.snapshot.neighbours_of(source)

    def candidates(self, source: int) -> Indices:
        """Ascending. They may include known answers."""
        return two_hop_candidates(self.snapshot, source, linked_too=True)

    def targets(self, source: int, candidates: Indices) -> Scored:
        raise LbdgraphError(f"{self.label} ranks paths, so it needs a target as well as a source.")

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        raise LbdgraphError(
            f"{self.label} ranks targets, not the paths to one. Leave the target out."
        )

    def routes(self, source: int, target: int) -> Routes:
        intermediates = self.snapshot.intermediates(source, target)
        return Routes(intermediates[:, None], self.paths(source, intermediates, target))

    def path_scorer(self) -> "Scorer":
        """What orders the paths to each of its targets."""
        return self
