"""Open and closed discovery on a snapshot. Concepts are numbered as it numbers them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from lbdgraph.arrays import NONE, Indices, Mask
from lbdgraph.discovery.scorer import Routes, Scored, Scorer
from lbdgraph.scorers.ranking import DECIMALS, best, ranks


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
    p_value: float | None = None
    back_test: float | None = None


@dataclass(frozen=True, eq=False)
class Wanted:
    concepts: Mask
    top: int
    paths: int = 1
    known_too: bool = False
    threshold: float | None = None


def open_discovery(
    scorer: Scorer, sources: Sequence[int], wanted: Wanted, no_news: Mapping[str, Indices]
) -> tuple[list[Hit], int]:
    """The best targets with their best paths, and how many candidates there were.

    The sources stand as one. `no_news` has the answers that are no discovery, under their flags.
    """
    left_out = np.concatenate([sources, *(() if wanted.known_too else no_news.values())])
    candidates, scored = _pooled(scorer, sources, left_out)
    kept = wanted.concepts[candidates] & (
        scored.scores > (-np.inf if wanted.threshold is None else wanted.threshold)
    )
    found, count = ranked(candidates, scored, kept, wanted.top), int(kept.sum())
    hits, rows = list(found.values()), list(found)
    null, shares = scorer.study.null, scorer.back_tested(scored.scores[rows])
    p_values = np.min(
        [null.p_values(scorer.snapshot, one, candidates[rows]) for one in sources], axis=0
    )
    flagged = {flag: np.isin(candidates[rows], some) for flag, some in no_news.items()}
    path_scorer = scorer.path_scorer()
    for row, hit in enumerate(hits):
        hit.flags += [flag for flag, marked in flagged.items() if marked[row]]
        hit.p_value = min(float(p_values[row]) * count * len(sources), 1.0)  # Bonferroni
        hit.back_test = None if shares is None else float(shares[row])
        _add_paths(hit, path_scorer, sources, wanted.paths)
    return hits, count


def closed_discovery(
    scorer: Scorer, sources: Sequence[int], target: int, wanted: Wanted
) -> tuple[list[Hit], int]:
    """The best paths, each under its first intermediate, and how many there were."""
    hits, scores = [], []
    for source in sources:
        routes = scorer.routes(source, target)
        inner = routes.intermediates
        kept = ((wanted.concepts[inner] & ~np.isin(inner, sources)) | (inner == NONE)).all(axis=1)
        scores.append(routes.scored.scores[kept])
        for row, hit in ranked(inner[:, 0], routes.scored, kept, wanted.top).items():
            hit.path_count, hit.paths = 1, [_walk(source, routes, row, target)]
            hits.append(hit)
    everyone = np.concatenate(scores)
    hits = [hits[row] for row in best(np.array([hit.score for hit in hits], float), wanted.top)]
    for hit, rank in zip(hits, np.sort(ranks(everyone)).tolist()):
        hit.rank = rank
    return hits, len(everyone)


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


def _pooled(scorer: Scorer, sources: Sequence[int], left_out: np.ndarray) -> tuple[Indices, Scored]:
    """A candidate's signals are those of the source that scores it highest."""
    reaches = [scorer.candidates(source) for source in sources]
    candidates = np.setdiff1d(reduce(np.union1d, reaches), left_out).astype(np.int32)
    scores, highest = np.zeros(len(candidates)), np.full(len(candidates), -np.inf)
    signals: dict[str, np.ndarray] = {}
    for source, reach in zip(sources, reaches):
        _, own, at = np.intersect1d(reach, candidates, assume_unique=True, return_indices=True)
        if len(at):
            scored = scorer.targets(source, reach)
            new, is_best = scored.scores[own], scored.scores[own] > highest[at]
            scores[at] = np.where(highest[at] > -np.inf, scorer.pooled(scores[at], new), new)
            highest[at[is_best]] = new[is_best]
            for name, values in scored.signals.items():
                signals.setdefault(name, np.zeros(len(candidates)))[at[is_best]] = values[
                    own[is_best]
                ]
    return candidates, Scored(scores, signals)


def _add_paths(hit: Hit, scorer: Scorer, sources: Sequence[int], most: int) -> None:
    for source in sources:
        if not most and scorer.follows_links:
            hit.path_count += len(scorer.snapshot.intermediates(source, hit.concept))
            continue
        routes = scorer.routes(source, hit.concept)
        hit.path_count += len(routes.intermediates)
        hit.paths += [
            _walk(source, routes, row, hit.concept)
            for row in best(routes.scored.scores, most)[:most]
        ]
        if len(attention := routes.scored.signals.get("ranker", ())):
            hit.signals["ranker"] = max(float(np.max(attention)), hit.signals.get("ranker", 0))
    hit.paths = sorted(hit.paths, key=lambda walk: -round(walk.score or 0, DECIMALS))[:most]
    hit.flags += ["no path"] * (hit.path_count == 0)


def _walk(source: int, routes: Routes, row: int, target: int) -> Walk:
    concepts = [source, *(c for c in routes.intermediates[row].tolist() if c != NONE), target]
    score = float(routes.scored.scores[row])
    if routes.roles is None or routes.predications is None:
        return Walk(concepts, score)
    roles = routes.roles[row, : len(concepts) - 1]
    return Walk(concepts, score, [routes.predications.arrow(role) for role in roles])
