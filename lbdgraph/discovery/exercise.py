"""A snapshot and the links that it lacks, as the default ranker is shown them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from lbdgraph.arrays import Indices, threaded
from lbdgraph.discovery.study import Study
from lbdgraph.rankers.inputs import Inputs
from lbdgraph.rankers.lessons import ClosedLesson, OpenLesson, closed_lesson, open_lesson
from lbdgraph.rankers.traits import METRICS, Traits
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.metrics import link_weights
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.reports import Reports
from lbdgraph.snapshot.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Exercise:
    study: Study
    future: Future
    types: list[str]  # as the ranker numbers them
    roles: list[str]

    @cached_property
    def inputs(self) -> Inputs:
        return inputs_of(self.study, self.types, self.roles)

    def gaining(self, most: int) -> list[int]:
        """Some of the sources that gain a link to a candidate."""
        return [query.source for query in islice(self.future.queries(self._seed), most)]

    def lessons(self, gaining: list[int]) -> list[OpenLesson]:
        return [lesson for lesson in self._of(gaining) if lesson.gold.any()]

    def anyone(self, most: int) -> list[tuple[OpenLesson, float]]:
        """Sources at random, gaining or not, each with its pace."""
        lessons = self._of(self.future.anyone(self._seed)[:most])
        return [(lesson, self.inputs.pace(lesson.source)) for lesson in lessons]

    def closed(self, most: int) -> list[ClosedLesson]:
        queries = self.future.closed_queries(self.study.evidence, self._seed)
        return [closed_lesson(self.inputs, query) for query in islice(queries, most)]

    @property
    def _seed(self) -> int:
        return self.study.settings.ranker.seed

    def _of(self, sources: list[int]) -> list[OpenLesson]:
        if not sources:
            return []
        inputs, future = self.inputs, self.future

        def teach(source: int) -> OpenLesson | None:
            query = future.query(source)  # only now, since all their candidates may not fit
            if not len(query.candidates):
                return None
            return open_lesson(inputs, query, future.closeness_of(query))

        return [lesson for lesson in threaded(teach, sources) if lesson]


def inputs_of(study: Study, types: list[str], roles: list[str]) -> Inputs:
    snapshot, base = study.snapshot, study.base

    def build() -> Traits:
        jaccard, llr, npmi = (
            study.weights(m) if m in study.metrics else link_weights(snapshot, m).values
            for m in METRICS
        )
        return Traits.of(Reports.of(study.counting, snapshot), jaccard, llr, npmi, study.line)

    def numbered(names: list[str], among: list[str]) -> Indices:
        numbers = {name: number for number, name in enumerate(among)}
        return np.array([numbers.get(name, len(among)) for name in [*names, ""]], np.int32)

    traits = study.cache.get(Traits, study.key(study.embedding.digest), build)
    own_types, codes = study.first_types
    space = study.settings.psi["binary"].vector_space()
    return Inputs(
        snapshot,
        traits,
        study.line,
        base.psi(),
        space,
        numbered(own_types, types)[codes],
        numbered(roles_of(snapshot), roles),
    )


def roles_of(snapshot: Snapshot) -> list[str]:
    return Predications.of(snapshot).roles if snapshot.predicates else []
