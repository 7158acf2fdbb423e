"""Open and closed discovery on a snapshot. Concepts are numbered as it numbers them."""

from lbdgraph.arrays import Indices, Mask
from lbdgraph.discovery.explain import Hit
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.scorers.ranking import best, ranks
from lbdgraph.scorers.topology import two_hop_candidates


def open_discovery(
    scorer: Scorer, source: int, wanted: Mask, top: int, paths: int
) -> tuple[list[Hit], int]:
    """The best targets with their best paths, and how many candidates there were."""
    candidates = two_hop_candidates(scorer.snapshot, source)
    kept = wanted[candidates]
    if not kept.any():
        return [], 0
    path_scorer, hits = scorer.path_scorer(), []
    for target, rank, score, signals in ranked(
        candidates, scorer.targets(source, candidates), kept, top
    ):
        intermediates = scorer.snapshot.intermediates(source, target)
        walks = []
        if paths:
            scored = path_scorer.paths(source, intermediates, target)
            order = best(scored.scores, paths)
            walks = [
                ((source, int(intermediates[i]), target), float(scored.scores[i])) for i in order
            ]
            if "ranker" in scored.signals:
                signals["ranker"] = float(scored.signals["ranker"][order[0]])
        hits.append(Hit(target, rank, score, signals, len(intermediates), list(walks)))
    return hits, int(kept.sum())


def closed_discovery(
    scorer: Scorer, source: int, target: int, wanted: Mask, top: int
) -> tuple[list[Hit], int]:
    """The best intermediates, and how many there were."""
    intermediates = scorer.snapshot.intermediates(source, target)
    scored, kept = scorer.paths(source, intermediates, target), wanted[intermediates]
    return [
        Hit(intermediate, rank, score, signals, 1, [((source, intermediate, target), score)])
        for intermediate, rank, score, signals in ranked(intermediates, scored, kept, top)
    ], int(kept.sum())


def ranked(
    candidates: Indices, scored: Scored, kept: Mask, top: int
) -> list[tuple[int, int, float, dict[str, float]]]:
    """The top of the kept candidates: each with its rank among them, its score and its signals."""
    candidates, scores = candidates[kept], scored.scores[kept]
    signals, places = {name: values[kept] for name, values in scored.signals.items()}, ranks(scores)
    return [
        (
            int(candidates[i]),
            int(places[i]),
            float(scores[i]),
            {name: float(s[i]) for name, s in signals.items()},
        )
        for i in best(scores, top)
    ]
