"""The evidence for each step of a path. Concepts are numbered as in the whole graph.

The arrays say which evidence counts, and Neo4j is asked for just that: Cypher alone would walk
all of a hub's. While a load has the relationships in flux there is no store to ask, and the arrays
of the last finished graph answer alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lbdgraph.arrays import Indices, run_starts
from lbdgraph.discovery.study import Study
from lbdgraph.results import Citation, Statement, Step
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED, Evidence
from lbdgraph.spelling import CO_OCCURS, NEGATED
from lbdgraph.store import Store
from lbdgraph.store.steps import read_co_mentions, read_statements

CITATIONS = 3  # for each statement on a path; `evidence` lists them all

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class _Cited:
    pair: Pair
    ends: Pair  # subject and object
    predicate: str
    counted: Indices  # its distinct documents
    documents: Indices  # those shown
    # Of a predication only: its sentences, and where they stand in its relationship's lists.
    sentences: Indices | None = None
    positions: Indices | None = None


def steps_between(
    store: Store | None, study: Study, pairs: Iterable[Pair], most: int | None = CITATIONS
) -> dict[Pair, Step]:
    steps = {pair: Step([], []) for pair in sorted(pairs)}
    stated = [cited for pair in steps for cited in _stated(study, pair, most)]
    stated.sort(key=lambda cited: (-len(cited.counted), cited.predicate, cited.ends))
    shared = [cited for pair in steps for cited in _shared(study, pair, most)]
    evidence, all_cited = study.evidence, stated + shared
    ids = (
        evidence.concepts["id"]
        .take(np.array([c.ends for c in all_cited], np.int32).ravel())
        .to_pylist()
    )
    ends = list(zip(ids[::2], ids[1::2]))
    if store is None:
        citations = [_from_arrays(evidence, cited) for cited in all_cited]
    else:
        citations = read_statements(
            store,
            [
                (a, c.predicate, b, np.asarray(c.positions).tolist())
                for c, (a, b) in zip(stated, ends)
            ],
        )
        citations += read_co_mentions(
            store,
            [
                (a, b, evidence.documents["id"].take(c.documents).to_pylist())
                for c, (a, b) in zip(shared, ends[len(stated) :])
            ],
        )
    for cited, (subject, object_), found in zip(all_cited, ends, citations):
        if found:
            step = steps[cited.pair]
            some = step.against if cited.predicate.startswith(NEGATED) else step.statements
            some.append(
                Statement(
                    subject,
                    cited.predicate,
                    object_,
                    found[0].year,
                    len(cited.counted),
                    _by_year(evidence, cited),
                    found,
                )
            )
    return steps


def _stated(study: Study, pair: Pair, most: int | None) -> Iterator[_Cited]:
    evidence, rows = study.evidence, study.evidence.stated_between(*pair)
    if not len(rows):
        return
    subjects, predicates, objects, documents, sentences = evidence.predications[:5, rows]
    counted, starts = (
        study.counting.predications(rows),
        np.flatnonzero(run_starts(subjects, predicates)),
    )
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        positions = np.flatnonzero(counted[start:end]).astype(np.int32)
        if len(positions):
            distinct, shown = np.unique(documents[start + positions]), positions[:most]
            ends, predicate = (
                (subjects[start], objects[start]),
                evidence.predicates[predicates[start]],
            )
            yield _Cited(
                pair,
                ends,
                predicate,
                distinct,
                documents[start + shown],
                sentences[start + shown],
                shown,
            )


def _shared(study: Study, pair: Pair, most: int | None) -> Iterator[_Cited]:
    if study.evidence.mentions.size and study.counting.mentions_count:
        documents = study.evidence.co_mentions(*pair)
        documents = documents[study.counting.documents[documents]]
        if len(documents):
            yield _Cited(pair, (min(pair), max(pair)), CO_OCCURS, documents, documents[:most])


def _by_year(evidence: Evidence, cited: _Cited) -> list[list[int]]:
    years = evidence.years[cited.counted]
    return np.column_stack(np.unique(years[years != UNDATED], return_counts=True)).tolist()


def _from_arrays(evidence: Evidence, cited: _Cited) -> list[Citation]:
    sentences = cited.sentences
    if sentences is None:
        sentences = np.array(
            [evidence.sentence_with(document, *cited.pair) for document in cited.documents]
        )
    return [
        Citation(
            row["id"],
            None if year == UNDATED else year,
            row["title"],
            None if sentence == NO_SENTENCE else evidence.sentences["text"][sentence].as_py(),
        )
        for row, year, sentence in zip(
            evidence.documents.take(cited.documents).to_pylist(),
            evidence.years[cited.documents].tolist(),
            sentences.tolist(),
        )
    ]
