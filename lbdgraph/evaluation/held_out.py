"""The PSI paper's experiment: hide a predicate, and count the answers that analogy finds again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lbdgraph.arrays import Indices, Mask, Scores, threaded
from lbdgraph.discovery.analogy import ExactAnalogy, PsiAnalogy
from lbdgraph.discovery.cues import Relation
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, one_of
from lbdgraph.psi.retrieval import COMBINATIONS
from lbdgraph.psi.settings import SPACES
from lbdgraph.results import Rows
from lbdgraph.scorers.measures import chance, measure
from lbdgraph.scorers.ranking import ranks

SCORERS = ["default"] + [
    f"{space} {cues} {combine}"
    for space in SPACES
    for cues in ("collective", "individual")
    for combine in COMBINATIONS
]
FOLDS = 5
_LOWEST = -1e9  # the score of a candidate that is not returned at any threshold
_CURVE_POINTS = 40


@dataclass(frozen=True)
class Point:
    threshold: float  # in SDs
    returned: float  # the mean over the sources
    found: int


@dataclass(frozen=True)
class ByChance:
    found: float
    map: float


@dataclass(frozen=True)
class Rediscovery:
    scorer: str
    queries: int
    held_out: int
    found: int  # in each source's top
    map: float
    chance: ByChance
    curve: list[Point]


def evaluate(
    study: Study,
    relation: Relation,
    sources: Indices,
    wanted: Mask,
    scorers: Sequence[str],
    top: int,
    seed: int,
) -> Rows[Rediscovery]:
    """`wanted` marks the candidates, within the relation's pool."""
    scorers = [one_of(SCORERS, name, "scorer of analogy") for name in scorers or SCORERS]
    candidates = relation.pool[wanted[relation.pool]]
    hidden = relation.known[
        np.isin(relation.known[:, 0], sources) & np.isin(relation.known[:, 1], candidates)
    ]
    queries = np.unique(hidden[:, 0])
    if not len(queries):
        raise LbdgraphError(
            "None of those sources has a known answer, so there is nothing to judge by."
        )
    study = replace(study, withheld=_withheld(study, relation, sources, candidates))
    notes = [
        f"{len(hidden):,} answers of {len(queries):,} sources were sought among "
        f"{len(candidates):,} candidates,"
        f" in {study.predications.statements.shape[1]:,} distinct predications."
    ]
    folds = [sources]
    if np.isin(relation.cues[:, 0], sources).all():
        folds = np.array_split(
            np.random.default_rng(seed).permutation(queries), min(FOLDS, len(queries))
        )
        notes.append(f"Every cue is of a source, so {len(folds)} folds learnt from each other's.")
    chooser = _Chooser(study, relation, folds, queries, seed)
    gold = [np.searchsorted(candidates, hidden[hidden[:, 0] == query, 1]) for query in queries]
    by_chance = ByChance(
        len(hidden) * min((top or len(candidates)) / len(candidates), 1),
        float(np.mean([chance(len(candidates), len(some))[3] for some in gold])),
    )

    def judge(name: str) -> Rediscovery:
        def score(pair: tuple[int, Scorer]) -> Scores:
            source, scorer = pair
            scores, offered = (
                np.full(len(candidates), _LOWEST),
                np.isin(candidates, scorer.candidates(source)),
            )
            if offered.any():
                scores[offered] = scorer.targets(source, candidates[offered]).scores
            return scores

        scores = np.array(list(threaded(score, list(chooser.scorers(name)))))
        found = sum(
            int(((ranks(row)[some] <= (top or len(row))) & (row[some] > _LOWEST)).sum())
            for row, some in zip(scores, gold)
        )
        precision = np.mean([measure(row[None], some)[0, 3] for row, some in zip(scores, gold)])
        curve = _curve(scores, np.concatenate([row[some] for row, some in zip(scores, gold)]), top)
        return Rediscovery(
            name, len(queries), len(hidden), found, float(precision), by_chance, curve
        )

    rows = Rows[Rediscovery](notes=notes)
    with study.progress("Ranking", len(scorers)) as advance:
        for name in scorers:
            rows.append(judge(name))
            advance(1)
    return rows


class _Chooser:
    """Gives each query a scorer whose cues hold none of that query's answers."""

    def __init__(
        self, study: Study, relation: Relation, folds: list[Indices], queries: Indices, seed: int
    ) -> None:
        self._study, self._relation, self._folds = study, relation, folds
        self._queries, self._seed = queries.tolist(), seed

    def scorers(self, name: str) -> Iterator[tuple[int, Scorer]]:
        space, cues, combine = name.split() if name != "default" else ("", "", "")
        if cues == "individual":
            return self._individual(space, combine)
        chosen: dict[int, Scorer] = {}
        for fold in self._folds:
            others = replace(
                self._relation, cues=self._relation.cues[~np.isin(self._relation.cues[:, 0], fold)]
            )
            if not len(others.cues):
                raise LbdgraphError("No cue is left to learn from once the sources are held out.")
            scorer = (
                ExactAnalogy(self._study, others)
                if name == "default"
                else PsiAnalogy(self._study, others, space, combine, individual=False)
            )
            chosen |= dict.fromkeys(fold.tolist(), scorer)
        return ((query, chosen[query]) for query in self._queries)

    def _individual(self, space: str, combine: str) -> Iterator[tuple[int, Scorer]]:
        """Draw other sources until one shows two paths; where none does, take the one with most."""
        like: Callable[[int], PsiAnalogy] = cache(
            lambda example: PsiAnalogy(
                self._study, self._relation.like(example), space, combine, individual=True
            )
        )
        random = np.random.default_rng(self._seed)
        examples = (
            self._queries if len(self._queries) > 1 else np.unique(self._relation.known[:, 0])
        )
        for query in self._queries:
            drawn = [
                example for example in random.permutation(examples).tolist() if example != query
            ]
            if not drawn:
                raise LbdgraphError("Individual cues need another source with known answers.")
            enough = (example for example in drawn if len(like(example).cue_paths) > 1)
            example = next(enough, None)
            yield (
                query,
                like(
                    max(drawn, key=lambda e: len(like(e).cue_paths)) if example is None else example
                ),
            )


def _withheld(study: Study, relation: Relation, sources: Indices, candidates: Indices) -> Mask:
    """The predicate itself, and every statement between the sources' type and the candidates."""
    predications, size = study.predications, len(study.snapshot)
    types = study.evidence.concepts["types"].take(study.snapshot.members[sources]).to_pylist()
    commonest = [name for name, _ in Counter(n for some in types for n in some).most_common(1)]
    near = np.isin(np.arange(size), sources) | (study.of_types(commonest) & bool(commonest))
    # Without types every concept is a candidate, and hiding all those links would leave no path.
    far = candidates if len(candidates) < size else relation.known[:, 1]
    hidden = predications.between(near, np.isin(np.arange(size), far))
    if relation.predicate:
        hidden |= predications.statements[1] == predications.number(relation.predicate)
    return hidden


def _curve(scores: Scores, gold: Scores, top: int) -> list[Point]:
    """At the thresholds that return from few to a few times `top` candidates for each source."""
    ordered = -np.sort(-scores[scores > _LOWEST])
    most = min(len(ordered), 3 * top * len(scores) or len(ordered))
    counts = np.unique(np.linspace(1, most, _CURVE_POINTS, dtype=int)) if most else np.zeros(0, int)
    return [
        Point(
            float(threshold),
            float((ordered >= threshold).sum() / len(scores)),
            int((gold >= threshold).sum()),
        )
        for threshold in np.unique(ordered[counts - 1])[::-1]
    ]
