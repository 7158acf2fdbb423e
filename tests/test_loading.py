"""What a load reports, and the ways to take a graph elsewhere."""

import csv
import zipfile
from functools import partial

import pyarrow.parquet as pq
import pytest

from lbdgraph import InputError, LbdgraphError
from lbdgraph.cypher import cypher
from lbdgraph.discovery.steps import steps_between
from lbdgraph.loaders import offline
from lbdgraph.loaders.difference import difference
from lbdgraph.store import Writer

import native
from support import (
    PREDICATIONS,
    ROOT,
    dump,
    literature,
    run,
    run_json,
    write_literature,
    write_table,
)


def save(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def mixed(graph, tmp_path):
    """A little of everything that a graph can hold."""
    odd = [
        ("=1+1", "likes", "'@x", None, 2001, "-5 is <script>"),
        ("=1+1", "LIKES", "c004", 7, None, '"Quoted", it said'),
    ]
    graph.load(
        *write_literature(tmp_path, *literature(0)),
        write_table(tmp_path / "odd.tsv", PREDICATIONS + " sentence", odd),
        write_table(tmp_path / "same.tsv", "id same_as", [("c001", "c002")]),
        save(
            tmp_path / "edges.csv",
            ":START_ID,:END_ID,year:int,metric_npmi:float[]\nx,y,2000,-0.5;1e-9\n",
        ),
        symmetric="likes",
    )
    graph.load(
        *(save(tmp_path / name, text) for name, text in native.ALL.items()),
        save(
            tmp_path / "retracted.xml",
            native.pubmed((12, 2001, ["D000001:Zinc"], "Retracted Publication")),
        ),
    )
    return graph


def test_the_report_and_the_dry_run(graph, tmp_path):
    graph.load(write_table(tmp_path / "one.tsv", PREDICATIONS, [("a", "TREATS", "b", 1, 2000)]))
    rows = [
        ("a", "TREATS", "b", 1, 2000),
        ("a", "TREATS", "b", 2, 2001),
        ("b", "CAUSES", "a", 3, 2002),
        ("a", "CAUSES", "c", 3, 2002),
    ]
    text, before = write_table(tmp_path / "two.tsv", PREDICATIONS, rows).read_text(), dump(graph)
    rehearsed = run("load", "-", "--dry-run", input=text)
    assert (dump(graph), len(graph.batches())) == (before, 1)
    assert (
        rehearsed.stdout
        == run("load", "-", input=text).stdout
        == (
            'Batch "stdin"\n  read         4 predications\n'
            "  added        1 concepts, 2 documents, 3 predications\n  already had  1 "
            "predications\n"
        )
    )
    assert [tuple(row.values()) for row in run_json("batches", "stdin")] == [
        ("new link", "a", "CAUSES", "c", 2002, 1),
        ("new statement", "b", "CAUSES", "a", 2002, 1),
        ("more evidence", "a", "TREATS", "b", 2000, 1),
        ("new concept", "c", None, None, None, None),
    ]
    run("load", tmp_path / "two.tsv", "--dry-run", "--graph", "never")
    assert run_json("status", "--graph", "never")[0]["server"] == "not created"
    graph.load(write_table(tmp_path / "three.tsv", "a b", [("c", "d")]), build=True)
    assert set(graph.status().models.values()) == {"current"}


def test_a_file_is_known_again_after_pyarrow_changes(graph, tmp_path, monkeypatch):
    rows = [("a", "TREATS", "b", 1, 2000)]
    table = write_table(tmp_path / "june.tsv", PREDICATIONS, rows)
    with monkeypatch.context() as patch:
        patch.setattr(
            pq, "write_table", partial(pq.write_table, version="2.4", use_dictionary=False)
        )
        graph.load(table)
    assert graph.load(table, name="june").notes == ['This is already loaded, as "june".']
    assert graph.load(write_table(table, PREDICATIONS, [(*rows[0][:4], 2001)])).batch == "june-2"


def test_a_reader_that_an_undo_overtakes_spoils_no_reload(graph, tmp_path):
    table = write_table(tmp_path / "june.tsv", PREDICATIONS, [("a", "TREATS", "b", 1, 2000)])
    graph.load(table)
    folders = graph._session.claims(graph._session.state())
    graph.undo("june")
    assert list(folders[0][1].parent.iterdir()) == []
    with pytest.raises(LbdgraphError, match="undone meanwhile"):
        difference(tmp_path, None, [], folders)
    assert graph.load(table).added["predications"] == 1


def test_bad_rows_can_be_skipped(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = write_table(
        tmp_path / "t.tsv", "a b year", [("x", "y", 2000), ("=x", "z", "soon"), ("w",)]
    )
    (tmp_path / "t.rejects.csv").write_text("someone's")
    loaded = graph.load(table, skip_bad_rows=True)
    assert (loaded.added["concepts"], loaded.skipped) == (2, {"malformed rows": 2})
    assert (tmp_path / "t.rejects.csv").read_text() == "someone's"
    rejects = csv.DictReader((tmp_path / "t.rejects-2.csv").read_text().splitlines())
    assert {row["line"]: row["row"] for row in rejects} == {"3": "'=x\tz\tsoon", "4": "w"}


def test_pubmeds_later_record_wins_until_it_is_undone(graph, tmp_path):
    def held():
        ask = "MATCH (d:Document)-->(c) RETURN d.id + ' ' + d.year + ' ' + c.name AS m ORDER BY m"
        rows = [row["m"] for row in graph.cypher(ask)]
        assert {row.split()[2] for row in rows} == {row.name for row in graph.find("")}
        return rows

    old = save(tmp_path / "old.xml", native.pubmed((1, 2001, ["D1:Zinc"]), (2, 2001, ["D2:Iron"])))
    new = save(tmp_path / "new.xml", native.pubmed((1, 2000, ["D3:Tin"]), deleted=[2]))
    graph.load(old)
    first = held()
    graph.load(new)
    assert held() == ["PMID:1 2000 Tin"]
    graph.load(old)
    assert held() == first == ["PMID:1 2001 Zinc", "PMID:2 2001 Iron"]
    for name in ("old-2", "new"):
        graph.undo(name)
    assert held() == first


@pytest.mark.parametrize("kind", ["5_HT", "A`]->() DETACH DELETE tail //", r"A\u0060B"])
def test_a_type_to_delete_stays_text(graph, kind):
    """A backup's claims could hold any predicate."""
    store = graph._session.store
    store.run(
        "CREATE (a:Concept {id: 'a'})-[:A]->(b:Concept {id: 'b'}) CREATE (a)-[:$($kind)]->(b)",
        {"kind": kind},
    )
    one = {"size": 1, "tails": ["a"], "heads": ["b"], "tail": [0], "head": [0]}
    store.run(cypher("ingest/delete_statements", kind), one)
    assert [row[0] for row in store.run("MATCH ()-[r]->() RETURN type(r)")] == ["A"]


def test_export_loads_back_to_the_same_graph(mixed, tmp_path):
    before, weights = dump(mixed), mixed._study(mixed._session.state()).evidence.weights
    run("export", tmp_path / "out")
    assert "'=1+1" in (tmp_path / "out/concepts.csv").read_text()
    with pytest.raises(LbdgraphError, match="not an empty folder"):
        mixed.export(tmp_path / "out")
    for batch in mixed.batches():
        mixed.undo(batch.name)
    mixed.load(tmp_path / "out")
    assert dump(mixed) == before
    assert mixed._study(mixed._session.state()).evidence.weights == weights


def test_backup_and_restore(mixed, tmp_path):
    before = dump(mixed), mixed.batches()
    mixed.build("psi", space="binary", dimensions=128)
    run("backup", tmp_path / "b.zip")
    for action, message in [(mixed.backup, "never replaces a file"), (mixed.restore, "not empty")]:
        with pytest.raises(LbdgraphError, match=message):
            action(tmp_path / "b.zip")
    for batch in mixed.batches():
        mixed.undo(batch.name)
    with (
        zipfile.ZipFile(tmp_path / "b.zip") as whole,
        zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut,
    ):
        for name in whole.namelist()[:-1]:
            cut.writestr(name, whole.read(name))
    with pytest.raises(InputError, match="does not match its checksum"):
        mixed.restore(tmp_path / "cut.zip")
    run("restore", tmp_path / "b.zip")
    assert (dump(mixed), mixed.batches()) == before
    assert mixed.vectors("psi_binary")[1].shape[1] == 2


@pytest.mark.parametrize("most", [2, None])
def test_the_arrays_give_the_evidence_that_neo4j_does(mixed, most):
    study = mixed._study(mixed._session.state())
    members = study.snapshot.members.tolist()
    pairs = [(a, b) for a in members for b in members if a < b]
    steps = steps_between(mixed._session.store, study, pairs, most)
    assert steps == steps_between(None, study, pairs, most)
    assert (
        sum(
            bool(c.sentence)
            for step in steps.values()
            for s in step.statements
            for c in s.documents
        )
        > 5
    )


def test_the_offline_importer_gives_the_graph_that_bolt_does(mixed, server, tmp_path, monkeypatch):
    everything = "MATCH (n:Batch|Concept) RETURN properties(n) AS p ORDER BY n.id, n.name"
    before = dump(mixed), mixed.cypher(everything)
    mixed.backup(tmp_path / "b.zip")
    for batch in mixed.batches():
        mixed.undo(batch.name)
    monkeypatch.setattr(offline, "FEWEST_ROWS", 1)
    process, write = server.process(), Writer.write

    def watched(self, query, **parameters):
        assert query in ("ingest/put_claims", "ingest/set_state")
        return write(self, query, **parameters)

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "write", watched)
        mixed.restore(tmp_path / "b.zip")
    assert server.process() != process
    assert (dump(mixed), mixed.cypher(everything)) == before
    assert len(mixed.cypher("SHOW CONSTRAINTS")) == 5

    # As a crash before its last transaction would have left it.
    mixed.cypher("MATCH (b:Batch) SET b.state = 'importing'")
    assert (mixed.batches(), mixed.cypher("MATCH (n:!Store) RETURN n")) == ([], [])


def test_a_graph_stored_in_format_1_opens_whole(graph):
    """Both files are as the release that fixed the format wrote them, from `native.ALL`."""
    graph.restore(ROOT / "tests/stored/format-1.zip")
    assert dump(graph) == (ROOT / "tests/stored/format-1.jsonl").read_text("utf-8").splitlines()
