"""Discovery by analogy: exactly, from the graph's paths, or as the paper does, by hypervectors."""

from functools import lru_cache

import numpy as np

from lbdgraph.analogy.kin import Kinship
from lbdgraph.analogy.walks import Pattern
from lbdgraph.analogy.weights import PatternWeights, learn
from lbdgraph.arrays import Indices, Scores
from lbdgraph.discovery.cues import Relation
from lbdgraph.discovery.patterns import AlongPatterns
from lbdgraph.discovery.scorer import Scored
from lbdgraph.discovery.study import Study
from lbdgraph.psi.cues import CuePaths, DualPaths
from lbdgraph.psi.retrieval import retrieve

PATTERNS_SHOWN = 8


class ByAnalogy(AlongPatterns):
    cues: Relation

    def known(self, source: int) -> Indices:
        answers = self.cues.answers(source)
        return answers if self.relation else np.union1d(answers, super().known(source))

    def candidates(self, source: int) -> Indices:
        return self.cues.pool[self.cues.pool != source]

    def _described(self, cues: int, lines: list[str]) -> list[str]:
        ends = ["source", "target"][:: 1 if self.cues.source_is == "subject" else -1]
        asked = f" of the form {ends[0]} {self.relation} {ends[1]}" if self.relation else ""
        if not lines:
            return [f"No predicate path could be inferred from {cues:,} cues{asked}."]
        return [f"Predicate paths inferred from {cues:,} cues{asked}:", *lines]


class ExactAnalogy(ByAnalogy):
    """Scores are in SDs of those that the cues' sources give their candidates."""

    def __init__(self, study: Study, relation: Relation, hops: int = 3) -> None:
        super().__init__(study, "analogy", study.predications)
        self.cues, self.relation, self._settings = (
            relation,
            relation.predicate,
            study.settings.analogy,
        )

        self._kinship = study.cache.get(
            Kinship,
            study.key(relation.key, self._settings),
            lambda: Kinship.of(self.steps, relation.pool, self._settings.kinships),
        )

        def build() -> PatternWeights:
            with study.progress(study.job("Learning from the cues"), None):
                return learn(self.steps, relation.cues, self._kinship, self._settings, hops)

        self._learnt = study.cache.get(
            PatternWeights, study.key(relation.key, self._settings, hops), build
        )
        self.patterns = self._learnt.patterns
        self._scored = lru_cache(4)(self._score_pool)

    @property
    def notes(self) -> list[str]:
        lines = [
            f"  {count:>5,} cues, weight {share:>4.0%}: {self.words(pattern)}"
            for pattern, count, share in zip(
                self.patterns[:PATTERNS_SHOWN], self._learnt.counts, self._learnt.shares
            )
        ]
        more = len(self.patterns) - len(lines)
        return self._described(
            self._learnt.cues, lines + [f"  and {more} of less weight"] * (more > 0)
        )

    def candidates(self, source: int) -> Indices:
        return self.cues.pool[self._scored(source)[0] > 0]

    def targets(self, source: int, candidates: Indices) -> Scored:
        paths, kin = self._scored(source)[:, np.searchsorted(self.cues.pool, candidates)]
        return Scored(paths + kin, {"paths": paths, "kin": kin})

    def worth(self, sums: Scores) -> Scores:
        return self._learnt.weights * sums**self._settings.power

    def _score_pool(self, source: int) -> Scores:
        """(2, pool) what its own paths give each candidate, and what its kin add if it has any."""
        passable = self.snapshot.allowed
        own = self.worth(self.steps.sums(source, self.patterns, self.cues.pool, passable).T).sum(
            axis=1
        )
        lent = self._kinship.lent(self.steps, source, own, passable)
        return np.stack([own, (own > 0) * (self._learnt.kin_weights @ lent)])


class PsiAnalogy(ByAnalogy):
    """Scores are in SDs above chance."""

    def __init__(
        self, study: Study, relation: Relation, space: str, combine: str, individual: bool
    ) -> None:
        settings = study.settings.psi[space]
        super().__init__(
            study,
            f"{space} {'individual' if individual else 'collective'} {combine}",
            study.encoded(space),
            settings,
        )
        self.cues, self.relation, self._combine = relation, relation.predicate, combine
        self._space, self._semantic = settings.vector_space(), study.psi(space)

        def infer() -> CuePaths:
            paths = DualPaths.of(self.predications, settings)
            return (paths.individual if individual else paths.collective)(
                self._semantic, relation.cues
            )

        self.cue_paths = study.cache.get(
            CuePaths, study.key(settings, relation.key, individual), infer
        )
        used = self.cue_paths.roles[: 1 if combine == "max" else None].tolist()
        self.patterns = [pattern for roles in used for pattern in self._readings(*roles)]

    @property
    def notes(self) -> list[str]:
        lines = [
            f"  {count:>5,} cues: " + "; or ".join(map(self.words, self._readings(*roles)))
            for roles, count in zip(self.cue_paths.roles.tolist(), self.cue_paths.counts)
        ]
        return self._described(len(self.cues.cues), lines)

    def candidates(self, source: int) -> Indices:
        return super().candidates(source)[: None if self.patterns else 0]

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(
            retrieve(
                self._space,
                self._semantic,
                source,
                self.cue_paths.vectors,
                self._combine,
                candidates,
            )
        )

    def pooled(self, one: Scores, other: Scores) -> Scores:
        return np.maximum(one, other)

    def _readings(self, one: int, other: int) -> list[Pattern]:
        """Binary space cannot tell which end has which role."""
        ends = [(one, other), (other, one)][: 1 + self._space.self_inverse]
        return [(near, int(self.predications.inverse[far])) for near, far in ends]
