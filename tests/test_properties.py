"""Laws 1, 2 and 4 on generated batches, through the real server."""

import os
from contextlib import ExitStack
from dataclasses import asdict

import numpy as np
import pyarrow as pa
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lbdgraph.loaders.changes import changes
from lbdgraph.loaders.difference import Difference, difference
from lbdgraph.loaders.reading import read_batch
from lbdgraph.options import Reading, Scope
from lbdgraph.progress import silent

from native import pubmed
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


def plainly(evidence):
    """With each row's quality spelt out, since only the numbering of those may differ."""
    fields = {
        name: value.to_pylist() if isinstance(value, pa.Table) else np.asarray(value).tolist()
        for name, value in vars(evidence).items()
    }
    quality = fields.pop("quality")
    for table in ("predications", "mentions"):
        fields[table][-1] = [quality[number] for number in fields[table][-1]]
    return fields


@settings(max_examples=int(os.environ.get("FUZZ_ROUNDS", 150)) // 15, phases=[Phase.generate])
@given(st.tuples(*TABLES, *TABLES[:2]).flatmap(st.permutations), st.randoms(use_true_random=True))
def test_a_difference_gives_the_evidence_that_deriving_it_afresh_does(tmp_path, tables, rng):
    files = [write_table(tmp_path / f"{n}.tsv", *table) for n, table in enumerate(tables)]
    for number in range(2):
        files.append(tmp_path / f"{number}.xml")
        headings = rng.sample(["D000001:Zinc", "D000002:b", "D000003:Iron"], 2)
        files[-1].write_text(
            pubmed((rng.randint(1, 3), 1999, headings), deleted=[rng.randint(2, 5)])
        )
    rng.shuffle(files)
    with ExitStack() as stack:
        options = [Reading(symmetric=("TREATS",) * (rng.random() < 0.2)) for _ in files]
        drafts = [stack.enter_context(read_batch([f], o, silent)) for f, o in zip(files, options)]
        everything = [(str(number), draft.folder) for number, draft in enumerate(drafts)]
        others = sorted(rng.sample(everything, len(everything) - 1))
        whole, without = (difference(tmp_path, None, [], some).new for some in (everything, others))
        assert plainly(difference(tmp_path, without, others, everything).new) == plainly(whole)
        undoing = difference(tmp_path, whole, everything, others)
        assert plainly(undoing.new) == plainly(without)
        listed = [
            list(changes(tmp_path, d, 0)) for d in (undoing, Difference(whole, without, None))
        ]
        assert listed[0] == listed[1]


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
