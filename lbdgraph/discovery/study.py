"""A graph as of one year, and all that is built from it, each on first need."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lbdgraph.analogy.weights import AnalogySettings
from lbdgraph.arrays import NONE, Indices, Mask, Scores, Vectors, Words
from lbdgraph.cache import Cache
from lbdgraph.discovery import names
from lbdgraph.errors import one_of
from lbdgraph.generic import GENERIC_IDS
from lbdgraph.line import training as line
from lbdgraph.line.training import Embedding, LineSettings
from lbdgraph.options import Scope
from lbdgraph.progress import Progress, silent
from lbdgraph.psi.encoding import SemanticVectors, encode
from lbdgraph.psi.settings import SPACES, PsiSettings
from lbdgraph.rankers.settings import RankerSettings
from lbdgraph.scorers.chance import Null
from lbdgraph.scorers.metrics import METRICS, LinkWeights, link_weights, with_ready_made
from lbdgraph.snapshot.counting import Counting
from lbdgraph.snapshot.cut import cut
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True)
class ModelSettings:
    line: LineSettings = field(default_factory=LineSettings)
    psi: Mapping[str, PsiSettings] = field(
        default_factory=lambda: {s: PsiSettings.of(s) for s in SPACES}
    )
    ranker: RankerSettings = field(default_factory=RankerSettings)
    analogy: AnalogySettings = field(default_factory=AnalogySettings)


@dataclass(frozen=True)
class Development:
    """Later links that an evaluation offers to choose epochs by, and will not judge on."""

    key: str
    merit: Callable[[Any], float]  # of a scorer


@dataclass(frozen=True, eq=False)
class Study:
    """Scorers see the graph only through its snapshot, which is what keeps later years out."""

    evidence: Evidence
    cache: Cache  # of one graph version
    scope: Scope = field(default_factory=Scope)
    settings: ModelSettings = field(default_factory=ModelSettings)
    progress: Progress = silent
    # The vectors on the nodes, if they are of this kind, these settings and this graph version.
    recall: Callable[[Study, str, Any], NDArray[Any] | None] = lambda study, kind, settings: None
    withheld: Mask | None = None  # statements that an evaluation keeps from analogy
    passable: Mask | None = None  # the concepts that a path may go through, if not all
    warm_start: Vectors | None = None
    development: Development | None = None

    @property
    def graph_version(self) -> str:
        return self.cache.folder.name if self.cache.folder else ""

    def reseeded(self, run: int) -> Study:
        """All that is trained or drawn at random, with the seeds of another run."""
        old = self.settings
        psi = {space: replace(one, seed=one.seed + run) for space, one in old.psi.items()}
        line, ranker = (
            replace(old.line, seed=old.line.seed + run),
            replace(old.ranker, seed=old.ranker.seed + run),
        )
        return replace(self, settings=replace(old, line=line, psi=psi, ranker=ranker))

    def at(self, as_of: int | None) -> Study:
        # A warm start may know of later years.
        return replace(self, scope=replace(self.scope, as_of=as_of), warm_start=None)

    def warmed(self, members: Indices, vectors: Vectors) -> Study:
        """One whose LINE goes on from the vectors that these concepts had in an earlier year."""
        start = np.zeros((len(self.snapshot), vectors.shape[1]), np.float32)
        start[self.snapshot.positions(members)] = vectors
        return replace(self, warm_start=start)

    @property
    def as_of(self) -> int | None:
        return self.scope.as_of

    @property  # not cached: one that held itself would keep its arrays until a collection
    def base(self) -> Study:
        """Without filters or steering. It says what is known, and models are trained on it."""
        is_plain = self.scope == self.scope.unfiltered and self.passable is None
        return self if is_plain else self._unfiltered

    @cached_property
    def _unfiltered(self) -> Study:
        return replace(self, scope=self.scope.unfiltered, passable=None)

    @cached_property
    def counting(self) -> Counting:
        return Counting(self.evidence, self.scope)

    def key(self, *parts: object) -> object:
        return self.scope, self._withheld_digest, *parts

    def job(self, doing: str) -> str:
        return doing if self.as_of is None else f"{doing} as of {self.as_of}"

    def ids(self) -> list[str]:
        return self.evidence.concepts["id"].take(self.snapshot.members).to_pylist()

    def of_types(self, types: Iterable[str]) -> Mask:
        return names.of_types(self.evidence, types)[self.snapshot.members]

    @cached_property
    def snapshot(self) -> Snapshot:
        def build() -> Snapshot:
            with self.progress(self.job("Taking the snapshot"), None):
                return cut(self.counting, None if self.base is self else self.base.snapshot.members)

        snapshot = self.cache.get(Snapshot, self.scope, build)
        return snapshot if self.passable is None else replace(snapshot, allowed=self.passable)

    @cached_property
    def generic(self) -> Mask:
        concepts = self.evidence.concepts
        marked = pc.or_(concepts["generic"], pc.is_in(concepts["id"], pa.array(GENERIC_IDS)))
        return marked.to_numpy()[self.snapshot.members]

    def without_generic(self) -> Study:
        """One whose paths avoid them."""
        return replace(self, passable=~self.generic) if self.generic.any() else self

    @cached_property
    def first_types(self) -> tuple[list[str], Indices]:
        """The types that come first for some concept, and each concept's; NONE if it has none."""
        lists = self.evidence.concepts["types"].take(self.snapshot.members).combine_chunks()
        typed = lists.value_lengths().to_numpy() > 0
        firsts = lists.values.take(lists.offsets.to_numpy()[:-1][typed]).dictionary_encode()
        codes = np.full(len(typed), NONE, np.int32)
        codes[typed] = firsts.indices.to_numpy()
        return firsts.dictionary.to_pylist(), codes

    @cached_property
    def null(self) -> Null:
        return self.cache.get(Null, self.scope, lambda: Null.of(self.snapshot))

    @cached_property
    def predications(self) -> Predications:
        whole = Predications.of(self.snapshot)
        return whole if self.withheld is None else whole.without(self.withheld)

    @cached_property
    def metrics(self) -> list[str]:
        """A graph of ready-made weights has only the metrics that came with it."""
        given = self.evidence.weights["metric"].unique().to_pylist()
        return [metric for metric in METRICS if metric in given or not given]

    def weights(self, metric: str) -> Scores:
        def build() -> LinkWeights:
            one_of(self.metrics, metric, "ready-made weight")
            return with_ready_made(
                link_weights(self.snapshot, metric), self.snapshot, self.evidence.weights, metric
            )

        return self.cache.get(LinkWeights, self.key(metric), build).values

    @cached_property
    def embedding(self) -> Embedding:
        settings = self.settings.line
        if self.base is not self:
            return self.base.embedding

        def build() -> Embedding:
            if (stored := self._recalled("line", settings)) is not None:
                return Embedding.of(stored)
            with self.progress(
                self.job("Training LINE"), settings.samples_for(self.snapshot)
            ) as advance:
                return line.train(
                    self.snapshot, self.weights(settings.metric), settings, advance, self.warm_start
                )

        return self.cache.get(Embedding, self.key(settings), build)

    @property
    def line(self) -> Vectors:
        return self.embedding.vectors

    def encoded(self, space: str) -> Predications:
        """The predications that go into PSI."""
        return self.settings.psi[space].select(
            self.predications, len(self.snapshot), lambda name: self.of_types([name])
        )

    def psi(self, space: str = "binary") -> Words:
        settings = self.settings.psi[space]

        def build() -> SemanticVectors:
            stored = None if settings.hold_out else self._recalled(f"psi_{space}", settings)
            if stored is not None:
                return SemanticVectors(stored)
            with self.progress(self.job(f"Encoding {space} PSI"), len(self.snapshot)) as advance:
                return encode(self.encoded(space), self.snapshot.keys, settings, advance)

        return self.cache.get(SemanticVectors, self.key(settings), build).vectors

    @cached_property
    def _withheld_digest(self) -> str | None:
        return (
            None if self.withheld is None else hashlib.sha256(self.withheld.tobytes()).hexdigest()
        )

    @property
    def _is_whole(self) -> bool:
        return self.key() == (Scope(), None)

    def _recalled(self, kind: str, settings: object) -> NDArray[Any] | None:
        return self.recall(self, kind, settings) if self._is_whole else None
