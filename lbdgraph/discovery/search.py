"""Open and closed discovery on a snapshot. Concepts are numbered as it numbers them."""

from dataclasses import dataclass, field

import numpy as np

from lbdgraph.arrays import NONE, Indices, Mask, Scores
from lbdgraph.discovery.scorer import Routes, Scored, Scorer
from lbdgraph.scorers.ranking import best, ranks


@dataclass(frozen=True)
class Walk:
    concepts: list[int]
    score: float | None
    # Each step's predicate, and whether it points onward (1), back (-1) or neither way (0).
    arrows: list[tuple[str, int]] | None = None


@dataclass
class Hit:
    concept: int
    rank: int
    score: float | None
    signals: dict[str, float] = field(default_factory=dict)
    path_count: int = 0
    paths: list[Walk] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Wanted:
    concepts: Mask
    top: int
    known_too: bool = False
    threshold: float | None = None


def open_discovery(
    scorer: Scorer, source: int, wanted: Wanted, paths: int
) -> tuple[list[Hit], int]:
    """The best targets with their best paths, and how many candidates there were."""
    candidates = scorer.candidates(source)
    known = np.isin(candidates, scorer.known(source))
    if not wanted.known_too:
        candidates, known = candidates[~known], known[~known]
    if not wanted.concepts[candidates].any():
        return [], 0
    scored = scorer.targets(source, candidates)
    kept = wanted.concepts[candidates] & _above(scored.scores, wanted.threshold)
    hits, path_scorer = ranked(candidates, scored, kept, wanted.top), scorer.path_scorer()
    for position, hit in hits.items():
        hit.flags += ["known"] * int(known[position])
        if not paths and scorer.relation is None:
            hit.path_count = len(scorer.snapshot.intermediates(source, hit.concept))
            continue
        routes = path_scorer.routes(source, hit.concept)
        order = best(routes.scored.scores, paths)[:paths]
        hit.path_count = len(routes.intermediates)
        hit.paths = [_walk(source, routes, row, hit.concept) for row in order]
        hit.flags += ["no path"] * (hit.path_count == 0)
        if "ranker" in routes.scored.signals and hit.paths:
            hit.signals["ranker"] = float(routes.scored.signals["ranker"][order[0]])
    return list(hits.values()), int(kept.sum())


def closed_discovery(
    scorer: Scorer, source: int, target: int, wanted: Wanted
) -> tuple[list[Hit], int]:
    """The best paths, each under its first intermediate, and how many there were."""
    routes = scorer.routes(source, target)
    inner = routes.intermediates
    kept = (wanted.concepts[inner] | (inner == NONE)).all(axis=1)
    hits = ranked(inner[:, 0], routes.scored, kept, wanted.top)
    for row, hit in hits.items():
        hit.path_count, hit.paths = 1, [_walk(source, routes, row, target)]
    return list(hits.values()), int(kept.sum())


def ranked(candidates: Indices, scored: Scored, kept: Mask, top: int) -> dict[int, Hit]:
    """The top of the kept candidates, ranked among those, each under its position."""
    positions, scores = np.flatnonzero(kept), scored.scores[kept]
    order = best(scores, top)
    return {
        at: Hit(
            int(candidates[at]),
            rank,
            float(scored.scores[at]),
            {name: float(values[at]) for name, values in scored.signals.items()},
        )
        for at, rank in zip(positions[order].tolist(), ranks(scores)[order].tolist())
    }


def _above(scores: Scores, threshold: float | None) -> Mask:
    return scores > (-np.inf if threshold is None else threshold)


def _walk(source: int, routes: Routes, row: int, target: int) -> Walk:
    concepts = [source, *(c for c in routes.intermediates[row].tolist() if c != NONE), target]
    score = float(routes.scored.scores[row])
    if routes.roles is None or routes.predications is None:
        return Walk(concepts, score)
    roles = routes.roles[row, : len(concepts) - 1]
    return Walk(concepts, score, [routes.predications.arrow(role) for role in roles])
