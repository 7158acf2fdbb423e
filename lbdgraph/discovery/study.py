"""A graph as of one year, and all that is built from it, each on first need."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from lbdgraph.arrays import Scores, Vectors, Words
from lbdgraph.cache import Cache
from lbdgraph.line import training as line
from lbdgraph.line.training import Embedding, LineSettings
from lbdgraph.progress import Progress, silent
from lbdgraph.psi.encoding import PsiSettings, SemanticVectors, encode
from lbdgraph.rankers.settings import RankerSettings
from lbdgraph.scorers.metrics import LinkWeights, link_weights
from lbdgraph.snapshot.cut import cut
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True)
class ModelSettings:
    line: LineSettings = field(default_factory=LineSettings)
    psi: PsiSettings = field(default_factory=PsiSettings)
    ranker: RankerSettings = field(default_factory=RankerSettings)


@dataclass(frozen=True, eq=False)
class Study:
    """Scorers see the graph only through its snapshot, which is what keeps later years out."""

    evidence: Evidence
    cache: Cache  # of one graph version
    as_of: int | None = None
    links: str = "all"
    settings: ModelSettings = field(default_factory=ModelSettings)
    progress: Progress = silent

    def at(self, as_of: int | None) -> "Study":
        return replace(self, as_of=as_of)

    def key(self, *parts: object) -> object:
        return self.as_of, self.links, *parts

    def job(self, doing: str) -> str:
        return doing if self.as_of is None else f"{doing} as of {self.as_of}"

    @cached_property
    def snapshot(self) -> Snapshot:
        def build() -> Snapshot:
            with self.progress(self.job("Taking the snapshot"), None):
                return cut(self.evidence, self.as_of, self.links)

        return self.cache.get(Snapshot, self.key(), build)

    def weights(self, metric: str) -> Scores:
        return self.cache.get(
            LinkWeights, self.key(metric), lambda: link_weights(self.snapshot, metric)
        ).values

    @cached_property
    def line(self) -> Vectors:
        def build() -> Embedding:
            settings, weights = self.settings.line, self.weights("jaccard")
            with self.progress(
                self.job("Training LINE"), settings.samples_for(self.snapshot)
            ) as advance:
                return line.train(self.snapshot, weights, settings, advance)

        return self.cache.get(Embedding, self.key(self.settings.line), build).vectors

    @cached_property
    def psi(self) -> Words:
        def build() -> SemanticVectors:
            with self.progress(self.job("Encoding PSI"), len(self.snapshot)) as advance:
                return encode(
                    Predications.of(self.snapshot), self.snapshot.keys, self.settings.psi, advance
                )

        return self.cache.get(SemanticVectors, self.key(self.settings.psi), build).vectors
