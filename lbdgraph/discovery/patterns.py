"""Scorers that follow patterns of predicates, and the one that the user spells out."""

import re
from functools import cached_property

import numpy as np

from lbdgraph.analogy.walks import MOST_PATHS, Pattern, Steps
from lbdgraph.arrays import NONE, Indices, Scores
from lbdgraph.discovery.scorer import Routes, Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError
from lbdgraph.options import Method
from lbdgraph.snapshot.predications import INVERSE, Predications


class AlongPatterns(Scorer):
    patterns: list[Pattern]

    def __init__(
        self, study: Study, name: str, predications: Predications, key: object = None
    ) -> None:
        """`key` tells these predications from the study's own."""
        super().__init__(study, name, Method())
        self.predications, self._key = predications, key

    @cached_property
    def steps(self) -> Steps:
        study, damping = self.study, self.study.settings.analogy.damping
        return study.cache.get(
            Steps,
            study.key(self._key, damping),
            lambda: Steps.of(self.predications, len(self.snapshot), damping),
        )

    @property
    def follows_links(self) -> bool:
        return False

    def worth(self, sums: Scores) -> Scores:
        """What each pattern adds to a target's score, from the sum of its paths."""
        return sums

    def routes(self, source: int, target: int) -> Routes:
        """Each path scores its share of what its pattern adds."""
        passable = self.snapshot.allowed
        intermediates, roles, weights = self.steps.between(source, target, (), passable)
        if len(weights) == MOST_PATHS:  # the list was cut short, perhaps before any that match
            found = [
                self.steps.between(source, target, pattern, passable) for pattern in self.patterns
            ]
            intermediates, roles, weights = map(np.concatenate, zip(*found))
        table = np.full((len(self.steps.inverse) + 1,) * 3, NONE, np.int16)
        for number, pattern in enumerate(self.patterns):
            table[(*pattern, NONE)[:3]] = number
        numbers = table[tuple(roles.T)]
        kept = numbers != NONE
        numbers, weights = numbers[kept], weights[kept]
        sums = np.bincount(numbers, weights, len(self.patterns)).astype(np.float64)
        shares = self.worth(sums)[numbers] * weights / sums[numbers]
        return Routes(intermediates[kept], Scored(shares), roles[kept], self.predications)

    def words(self, pattern: Pattern) -> str:
        """As in "source CAUSES x, target INHIBITS x"."""
        stops = ["source", *"xy"[: len(pattern) - 1], "target"]
        arrows = map(self.predications.arrow, pattern)
        return ", ".join(
            f"{stops[i + (way < 0)]} {predicate} {stops[i + (way >= 0)]}"
            for i, (predicate, way) in enumerate(arrows)
        )


class PatternScorer(AlongPatterns):
    """The source stands at whichever end of the pattern it fits better, unless the user says."""

    def __init__(self, study: Study, text: str, source: int, source_is: str | None) -> None:
        super().__init__(study, "pattern", study.predications)
        forward = _parse(text, self.predications)
        ways = {"subject": forward, "object": self.steps.backwards(forward)}
        self._everyone = np.arange(len(self.snapshot), dtype=np.int32)

        def fit(end: str) -> tuple[bool, int]:
            reaches = self.steps.sums(source, [ways[end]], self._everyone).any()
            return bool(reaches), int((self.steps.roles_of(source) == ways[end][0]).sum())

        self._end = source_is or max(ways, key=fit)
        self.patterns = [ways[self._end]]

    @property
    def notes(self) -> list[str]:
        other = "object" if self._end == "subject" else "subject"
        return [f"The pattern: {self.words(self.patterns[0])}. --source-is {other} turns it round."]

    def candidates(self, source: int) -> Indices:
        return self._everyone[self.targets(source, self._everyone).scores > 0]

    def targets(self, source: int, candidates: Indices) -> Scored:
        return Scored(self.steps.sums(source, self.patterns, candidates, self.snapshot.allowed)[0])


def _parse(text: str, predications: Predications) -> Pattern:
    parts = [part.strip() for part in re.split("-?>|→", text)]
    if len(parts) not in (2, 3) or not all(parts):
        raise LbdgraphError("A --pattern has two or three predicates, as in 'INHIBITS > CAUSES'.")

    def role(part: str) -> int:
        inverted = part.upper().endswith(INVERSE)
        forward = 2 * predications.number(part[: -len(INVERSE)] if inverted else part)
        return int(predications.inverse[forward]) if inverted else forward

    return tuple(map(role, parts))
