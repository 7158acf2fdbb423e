"""Turn ranked candidates into discoveries, with the evidence that Neo4j holds for each step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lbdgraph.discovery import names
from lbdgraph.discovery.steps import Pair, steps_between
from lbdgraph.discovery.study import Study
from lbdgraph.results import Citation, Discovery, Path
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.spelling import NEGATED
from lbdgraph.store import Store


@dataclass(frozen=True)
class Hit:
    """A ranked candidate. Concepts are numbered as in the snapshot."""

    concept: int
    rank: int
    score: float | None
    signals: dict[str, float]
    path_count: int
    paths: list[tuple[Sequence[int], float | None]] = field(default_factory=list)


def explain(store: Store, study: Study, hits: list[Hit], source: int | None) -> list[Discovery]:
    """Give `source` if the hits are its targets, to learn what else is known of each such pair."""
    members = study.snapshot.members
    involved = sorted(
        {c for hit in hits for path, _ in hit.paths for c in path} | {hit.concept for hit in hits}
    )
    concepts = dict(zip(involved, names.concepts(study.evidence, members[involved])))

    def pair(a: int, b: int) -> Pair:
        return int(members[min(a, b)]), int(members[max(a, b)])

    walked = {pair(*ends) for hit in hits for path, _ in hit.paths for ends in pairwise(path)}
    proposed = {} if source is None else {hit.concept: pair(source, hit.concept) for hit in hits}
    denials = any(name.startswith(NEGATED) for name in study.evidence.predicates)
    steps = steps_between(store, study, walked | set(proposed.values() if denials else ()))
    reported = _reported_later(store, study, proposed.values())

    def path(walk: Sequence[int], score: float | None) -> Path:
        along = [concepts[concept] for concept in walk]
        return Path(
            [c.id for c in along],
            [names.label(c) for c in along],
            score,
            [steps[pair(*ends)] for ends in pairwise(walk)],
        )

    discoveries = []
    for hit in hits:
        concept, link = concepts[hit.concept], proposed.get(hit.concept, (-1, -1))
        discoveries.append(
            Discovery(
                hit.rank,
                concept.id,
                concept.name,
                concept.symbol,
                concept.types,
                hit.score,
                hit.signals,
                hit.path_count,
                paths=[path(*walk) for walk in hit.paths],
                against=steps[link].against if link in steps else [],
                reported=reported.get(link),
            )
        )
    return discoveries


def _reported_later(store: Store, study: Study, pairs: Iterable[Pair]) -> dict[Pair, Citation]:
    """Hindsight. It is looked up after the ranking, and has no part in it."""
    if study.as_of is None:
        return {}
    whole = study.at(None)
    later = [pair for pair in pairs if study.as_of < whole.snapshot.first_year(*pair) < UNDATED]
    return {
        pair: min(
            (s.documents[0] for s in step.statements if s.year), key=lambda c: (c.year, c.document)
        )
        for pair, step in steps_between(store, whole, later, most=1).items()
    }
