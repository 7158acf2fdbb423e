"""Turn ranked candidates into discoveries, with the evidence that Neo4j holds for each step."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from urllib.parse import urlencode

from lbdgraph.discovery import names
from lbdgraph.discovery.search import Hit, Walk
from lbdgraph.discovery.steps import Pair, steps_between
from lbdgraph.discovery.study import Study
from lbdgraph.results import PUBMED, Citation, Discovery, Path, Step
from lbdgraph.spelling import NEGATED
from lbdgraph.store import Store

# A candidate that brings the source about is a poor guess at its cure, however it scores.
_HARMS = {
    "CAUSES": ("causes source", "caused by source"),
    "PREDISPOSES": ("predisposes to source", "predisposed by source"),
}


def explain(
    store: Store | None,
    study: Study,
    hits: list[Hit],
    sources: list[int],
    relation: str | None = None,
    target: int | None = None,
) -> list[Discovery]:
    """Without a `target`, each hit is one, and all that is known of it and the sources is shown."""
    members, base = study.snapshot.members, study.base
    involved = sorted(
        {c for hit in hits for walk in hit.paths for c in walk.concepts}
        | {hit.concept for hit in hits}
        | {sources[0]}
    )
    concepts = dict(zip(involved, names.concepts(study.evidence, members[involved])))

    def pair(a: int, b: int) -> Pair:
        return int(members[min(a, b)]), int(members[max(a, b)])

    steps = steps_between(
        store,
        study,
        {pair(*ends) for hit in hits for walk in hit.paths for ends in pairwise(walk.concepts)},
    )
    proposed = {
        hit.concept: [pair(source, hit.concept) for source in sources] * (target is None)
        for hit in hits
    }
    links = [link for some in proposed.values() for link in some]
    denials = not study.evidence.affirming.all()
    spoken_of = steps_between(
        store, base, [link for link in links if denials or base.snapshot.first_year(*link)]
    )
    reported = _reported_later(store, base, links, relation)

    def path(walk: Walk) -> Path:
        along = [concepts[concept] for concept in walk.concepts]
        found = [steps[pair(*ends)] for ends in pairwise(walk.concepts)]
        if walk.arrows:
            found = [
                _following(step, c.id, *arrow) for step, c, arrow in zip(found, along, walk.arrows)
            ]
        return Path([c.id for c in along], [names.label(c) for c in along], walk.score, found)

    def discovery(hit: Hit) -> Discovery:
        concept, own = concepts[hit.concept], proposed[hit.concept]
        said = [spoken_of[link] for link in own if link in spoken_of]
        direct = Step(
            [s for step in said for s in step.statements],
            [s for step in said for s in step.against],
        )
        asked = [
            concepts[end]
            for end in dict.fromkeys([sources[0], hit.concept, target])
            if end is not None
        ]
        terms = " AND ".join('"{}"'.format(names.label(one).replace('"', "")) for one in asked)
        return Discovery(
            hit.rank,
            concept.id,
            concept.name,
            concept.symbol,
            concept.types,
            hit.score,
            hit.p_value,
            hit.back_test,
            flags=list(dict.fromkeys([*hit.flags, *_flags(direct, concept.id)])),
            signals=hit.signals,
            path_count=hit.path_count,
            paths=[path(walk) for walk in hit.paths],
            direct=direct.statements,
            against=direct.against,
            reported=min(
                (reported[link] for link in own if link in reported), key=_earliest, default=None
            ),
            source=asked[0].id,
            search=f"{PUBMED}?{urlencode({'term': terms})}",
        )

    return [discovery(hit) for hit in hits]


def _following(step: Step, start: str, predicate: str, direction: int) -> Step:
    """The part of a step that one arrow of a pattern is."""
    statements, against = (
        [
            s
            for s in some
            if s.predicate.removeprefix(NEGATED) == predicate
            and direction in (0, 1 if s.subject == start else -1)
        ]
        for some in (step.statements, step.against)
    )
    return Step(statements, against)


def _earliest(citation: Citation) -> tuple[int | None, str]:
    return citation.year, citation.document


def _flags(direct: Step, candidate: str) -> Iterator[str]:
    for statement in direct.statements:
        if statement.predicate in _HARMS:
            yield _HARMS[statement.predicate][statement.subject != candidate]
    if direct.against:
        yield "negated"


def _reported_later(
    store: Store | None, study: Study, pairs: Iterable[Pair], relation: str | None
) -> dict[Pair, Citation]:
    """Hindsight. It is looked up after the ranking, and has no part in it."""
    if study.as_of is None:
        return {}
    whole, found = study.at(None), {}
    linked = [pair for pair in pairs if whole.snapshot.first_year(*pair)]
    for pair, step in steps_between(store, whole, linked, most=1).items():
        firsts = [
            s.documents[0] for s in step.statements if s.year and relation in (None, s.predicate)
        ]
        first = min(firsts, key=_earliest, default=None)
        if first and first.year and first.year > study.as_of:
            found[pair] = first
    return found
