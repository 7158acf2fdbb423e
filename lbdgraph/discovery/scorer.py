"""The one shape that every scorer and ranker has."""

from dataclasses import dataclass, field

from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError


@dataclass(frozen=True)
class Method:
    """A scorer as the user chose it."""

    name: str = "default"
    aggregate: str = "min"
    accumulate: str = "sum"


@dataclass(frozen=True, eq=False)
class Scored:
    scores: Scores  # higher is better
    signals: dict[str, Scores] = field(default_factory=dict)  # what went into them


class Scorer:
    """Making one builds what it needs. After that it may be called from several threads."""

    def __init__(self, study: Study, method: Method) -> None:
        self.study, self.method, self.snapshot = study, method, study.snapshot

    @property
    def label(self) -> str:
        return self.method.name

    @property
    def notes(self) -> list[str]:
        """What a reader of its open discoveries should know."""
        return []

    def prepare(self) -> None:
        """Build ahead what only `targets` needs."""

    def targets(self, source: int, candidates: Indices) -> Scored:
        raise LbdgraphError(f"{self.label} ranks paths, so it needs a target as well as a source.")

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        raise LbdgraphError(
            f"{self.label} ranks targets, not the paths to one. Leave the target out."
        )

    def path_scorer(self) -> "Scorer":
        """What orders the paths to each of its targets."""
        return self
