"""The evidence for each step of a path, from Neo4j. Concepts are numbered as in the whole graph."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from lbdgraph.discovery.study import Study
from lbdgraph.results import Statement, Step
from lbdgraph.spelling import CO_OCCURS, NEGATED
from lbdgraph.store import Store
from lbdgraph.store.steps import read_co_mentions, read_statements

CITATIONS = 3  # for each statement on a path; `evidence` lists them all

Pair = tuple[int, int]


def steps_between(
    store: Store, study: Study, pairs: Iterable[Pair], most: int = CITATIONS
) -> dict[Pair, Step]:
    pairs = sorted(pairs)
    if not pairs:
        return {}
    ends = study.evidence.concepts["id"].take([end for pair in pairs for end in pair]).to_pylist()
    ids = list(zip(ends[::2], ends[1::2]))
    found: list[tuple[int, Statement]] = []
    if study.evidence.predications.size and study.links != "co-occurring":
        found += sorted(
            read_statements(store, ids, study.as_of, most),
            key=lambda x: (-x[1].count, x[1].predicate, x[1].subject),
        )
    if study.evidence.mentions.size and study.links != "stated":
        found += _co_occurrences(store, study, pairs, ids, most)
    steps = {pair: Step([], []) for pair in pairs}
    for position, statement in found:
        step = steps[pairs[position]]
        (step.against if statement.predicate.startswith(NEGATED) else step.statements).append(
            statement
        )
    return steps


def _co_occurrences(
    store: Store, study: Study, pairs: list[Pair], ids: list[tuple[str, str]], most: int
) -> Iterator[tuple[int, Statement]]:
    """The arrays say which documents to ask for: Cypher would walk all the mentions of a hub."""
    shared = [study.evidence.co_mentions(*pair, study.as_of) for pair in pairs]
    wanted = study.evidence.documents["id"].take(
        np.concatenate([documents[:most] for documents in shared])
    )
    names = iter(wanted.to_pylist())
    rows = [
        (*both, list(islice(names, len(documents[:most])))) for both, documents in zip(ids, shared)
    ]
    for position, citations in read_co_mentions(store, rows):
        if citations:
            subject, object_ = sorted(ids[position])
            yield (
                position,
                Statement(
                    subject, CO_OCCURS, object_, citations[0].year, len(shared[position]), citations
                ),
            )
