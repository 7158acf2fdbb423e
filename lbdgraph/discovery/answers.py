"""Answer the questions that users ask, in their words: names in, records and notes out."""

from collections.abc import Mapping, Sequence

import numpy as np

from lbdgraph.arrays import NONE, Indices
from lbdgraph.discovery import names
from lbdgraph.discovery.explain import explain
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.search import Hit, Walk, Wanted, closed_discovery, open_discovery, ranked
from lbdgraph.discovery.steps import steps_between
from lbdgraph.discovery.study import Study
from lbdgraph.errors import ConceptError
from lbdgraph.results import Discovery, EvidenceRow, Rows, Similar
from lbdgraph.store import Store

ONE_SIDED = 0.5


def locate(study: Study, text: str) -> int:
    """The snapshot's number for a typed concept."""
    member = names.resolve(study.evidence, text)
    position = int(study.snapshot.positions(np.array([member]))[0])
    if position == NONE:
        when = "" if study.as_of is None else f" dated {study.as_of} or earlier"
        raise ConceptError(
            " ".join([f'"{text}" has no evidence{when} in this graph.', *left_out(study)])
        )
    return position


def left_out(study: Study) -> list[str]:
    undated = study.snapshot.undated
    return [f"Undated documents left out: {undated:,}."] if undated else []


def targets(
    store: Store | None,
    scorer: Scorer,
    sources: list[int],
    wanted: Wanted,
    no_news: Mapping[str, Indices],
) -> Rows[Discovery]:
    study = scorer.study
    hits, count = open_discovery(scorer, sources, wanted, no_news)
    found = explain(store, study, hits, sources, scorer.relation)
    by = f" by {scorer.relation}" if scorer.relation else ""
    which = (
        "for"
        if wanted.known_too or (not by and any(row.direct for row in found))
        else f"not linked{by} to"
    )
    summary = (
        f"{len(hits):,} of {count:,} concepts {which} {_labels(study, sources)} "
        f"in this graph{_as_of(study)}, by {scorer.label}."
    )
    return Rows(found, [summary, *scorer.notes, *_one_sided(study, sources[0])])


def intermediates(
    store: Store | None, scorer: Scorer, sources: list[int], target: int, wanted: Wanted
) -> Rows[Discovery]:
    study, members = scorer.study, scorer.snapshot.members
    _distinct(sources[0], target)
    sources = [source for source in sources if source != target]
    hits, count = closed_discovery(scorer, sources, target, wanted)
    pairs = {source: (int(members[source]), int(members[target])) for source in sources}
    steps = steps_between(store, study.base, pairs.values())
    linked = "already linked" if any(step.statements for step in steps.values()) else "not linked"
    notes = [
        f"{_labels(study, sources)} and {_label(study, target)} are {linked} in this "
        f"graph{_as_of(study)}.",
        f"{len(hits):,} of {count:,} paths, by {scorer.name}.",
    ]
    direct = [
        Walk([s, target], None)
        for s, pair in pairs.items()
        if steps[pair].statements or steps[pair].against
    ]
    first = [Hit(target, 0, None, path_count=len(direct), paths=direct)] * bool(direct)
    rows = explain(store, study.base, first, sources, target=target)
    return Rows(rows + explain(store, study, hits, sources, target=target), notes)


def evidence(store: Store | None, study: Study, one: str, other: str) -> Rows[EvidenceRow]:
    pair = names.resolve(study.evidence, one), names.resolve(study.evidence, other)
    _distinct(*pair)
    step = steps_between(store, study, [pair], None)[pair]
    labels = {concept.id: names.label(concept) for concept in names.concepts(study.evidence, pair)}
    rows = [
        EvidenceRow(
            labels[s.subject],
            s.predicate,
            labels[s.object],
            c.document,
            c.year,
            c.title,
            c.sentence,
        )
        for s in step.statements + step.against
        for c in s.documents
    ]
    rows.sort(key=lambda row: (row.year is None, row.year, row.document))
    notes = (
        []
        if step.statements
        else [f"{' and '.join(labels.values())} are not linked in this graph{_as_of(study)}."]
    )
    return Rows(rows, [*notes, *(left_out(study) if study.as_of else [])])


def similar(scorer: Scorer, source: int, types: Sequence[str], top: int) -> Rows[Similar]:
    study, others = scorer.study, np.arange(len(scorer.snapshot), dtype=np.int32)
    if study.snapshot.degrees[source] == 0:
        raise ConceptError(
            f"{_label(study, source)} has no links{_as_of(study)}, so nothing is like it."
        )
    kept = study.of_types(types) & (others != source) & (study.snapshot.degrees > 0)
    nearest = list(ranked(others, scorer.targets(source, others), kept, top).values())
    concepts = names.concepts(
        study.evidence, study.snapshot.members[[hit.concept for hit in nearest]]
    )
    rows = (
        Similar(hit.rank, c.id, c.name, c.symbol, c.types, hit.score or 0.0)
        for c, hit in zip(concepts, nearest)
    )
    return Rows(rows, left_out(study))


def _one_sided(study: Study, source: int) -> list[str]:
    evidence = study.evidence
    share = evidence.concepts["documents"][study.snapshot.members[source]].as_py() / len(
        evidence.years
    )
    if share < ONE_SIDED or len(evidence.years) < 10:
        return []
    return [
        f"This graph is one-sided: {share:.0%} of its documents name the source, so most of what "
        "is in "
        "it is linked to it already. Load other literatures, as `load --pubmed QUERY --expand "
        "20` does."
    ]


def _labels(study: Study, concepts: list[int]) -> str:
    return _label(study, concepts[0]) + f" with {len(concepts) - 1:,} more" * (len(concepts) > 1)


def _label(study: Study, concept: int) -> str:
    return names.label(names.concepts(study.evidence, study.snapshot.members[[concept]])[0])


def _as_of(study: Study) -> str:
    return "" if study.as_of is None else f" as of {study.as_of}"


def _distinct(one: int, other: int) -> None:
    if one == other:
        raise ConceptError("Those two are the same concept.")
