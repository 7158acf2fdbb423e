"""Laws 1, 2 and 4 on generated batches, through the real server."""

from dataclasses import asdict

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lbdgraph.options import Scope

from support import dump, write_table

CONCEPTS = st.sampled_from(["a", "A", "b", "c", "d", "X:1", "X:2"])
DOCUMENTS, YEARS = st.integers(1, 5), st.none() | st.integers(2000, 2003)
SENTENCES = st.sampled_from([None, "One.", "Two."])
PREDICATES = st.sampled_from(["TREATS", "NEG_TREATS", "INTERACTS_WITH"])
ROWS = {
    "subject predicate object pmid year sentence": st.tuples(
        CONCEPTS, PREDICATES, CONCEPTS, st.none() | DOCUMENTS, YEARS, SENTENCES
    ),
    "concept pmid year sentence": st.tuples(CONCEPTS, DOCUMENTS, YEARS, SENTENCES),
    "id name type same_as": st.tuples(
        CONCEPTS,
        st.sampled_from([None, "b", "Zinc"]),
        st.sampled_from([None, "Gene"]),
        st.none() | CONCEPTS,
    ),
    "pmid year retracted": st.tuples(DOCUMENTS, YEARS, st.booleans()),
}
TABLES = [
    st.tuples(st.just(header), st.lists(row, min_size=3, max_size=10))
    for header, row in ROWS.items()
]
few = settings(max_examples=3, phases=[Phase.generate])


def clear(graph):
    for batch in graph.batches():
        graph.undo(batch.name)


@few
@given(st.tuples(*TABLES).flatmap(st.permutations), st.integers(0, 3))
def test_order_and_undo(graph, tmp_path, tables, undone):
    files = [write_table(tmp_path / f"{n}.tsv", *table) for n, table in enumerate(tables)]
    for file in files:
        graph.load(file)
    whole = dump(graph)
    graph.undo(str(undone))
    without = dump(graph)
    clear(graph)
    graph.load(*reversed(files[:undone] + files[undone + 1 :]))
    assert dump(graph) == without
    graph.load(*files, name="all")
    assert dump(graph) == whole
    clear(graph)
    assert dump(graph) == []


@few
@given(st.tuples(*TABLES[:2]), st.tuples(*TABLES[:2]))
def test_later_documents_leave_a_snapshot_as_it_was(graph, tmp_path, early, late):
    def snapshot():
        study = graph._study(graph._session.state(), Scope(2002))
        return {
            name: np.asarray(value).tolist()
            for name, value in asdict(study.snapshot).items()
            if name != "members"
        }

    known = write_table(tmp_path / "ids.tsv", "id name", [("a", None), ("A", None)])
    graph.load(
        known, *(write_table(tmp_path / f"{n}.tsv", *table) for n, table in enumerate(early))
    )
    before = snapshot()
    later = [
        (header, [(*row[:-3], 90 + (row[-3] or 0), 2003, row[-1]) for row in rows])
        for header, rows in late
    ]
    graph.load(*(write_table(tmp_path / f"late{n}.tsv", *table) for n, table in enumerate(later)))
    assert snapshot() == before
    clear(graph)
