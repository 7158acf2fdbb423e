"""What a user sees of each command."""

import csv
import io

import numpy as np
import pytest

from lbdgraph import ConceptError, LbdgraphError

from support import MENTIONS, PREDICATIONS, run, run_json, write_table


@pytest.fixture
def swanson(graph, tmp_path):
    rows = [
        ("D:1", "CAUSES", "spasm", 1, 1980),
        ("D:1", "CAUSES", "spasm", 2, 1990),
        ("D:1", "CAUSES", "clotting", 3, 1981),
        ("C:1", "INHIBITS", "spasm", 4, 1982),
        ("C:1", "INHIBITS", "clotting", 5, 1983),
        ("C:1", "NEG_INHIBITS", "clotting", 6, 1984),
        ("aspirin", "INHIBITS", "clotting", 7, 1975),
        ("aspirin", "NEG_TREATS", "D:1", 8, 1976),
        ("C:1", "TREATS", "D:1", 9, 1989),
        ("zinc", "INHIBITS", "spasm", 10, None),
    ]
    concepts = [
        ("D:1", "Migraine", "dsyn", "hemicrania|MG"),
        ("C:1", "Magnesium", "elii", "Mg|hemicrania"),
    ]
    graph.load(
        write_table(tmp_path / "p.tsv", PREDICATIONS, rows),
        write_table(tmp_path / "c.tsv", "id name type synonyms", concepts),
    )
    return graph


def test_open_discovery(swanson):
    done = run("discover", "MIGRAINE", "--as-of", 1987, "--scorer", "count", "--paths", 1)
    assert done.stdout.splitlines()[:6] == [
        "  1  Magnesium  C:1, elii  reported later: PMID:9 (1989)",
        "     score 2.0000 · 2 paths",
        "     p 1 · https://pubmed.ncbi.nlm.nih.gov/?term=%22Migraine%22+AND+%22Magnesium%22",
        "     via clotting  1.0000",
        "       Migraine CAUSES clotting  PMID:3 (1981)",
        "       Magnesium INHIBITS clotting  PMID:5 (1983)",
    ]
    assert "denied: NEG_TREATS, PMID:8 (1976)" in done.stdout
    assert "Undated documents left out: 1." in done.stderr
    assert {row.name for row in swanson.discover("migraine")} == {"aspirin", "zinc"}


def test_the_default_shows_each_signal(swanson):
    found = swanson.discover("migraine", as_of=1987, type="Chemical")
    assert [(row.rank, row.name) for row in found] == [(1, "Magnesium")]
    assert {"signals.paths", "signals.line", "signals.psi"} < set(found.to_frame().columns)


def test_closed_discovery_shows_direct_evidence_first(swanson):
    direct, *others = swanson.discover("migraine", "magnesium")
    assert (direct.rank, direct.paths[0].steps[0].statements[0].predicate) == (0, "TREATS")
    assert {row.name for row in others} == {"spasm", "clotting"}
    assert run("discover", "migraine", "magnesium").stdout.startswith("Direct evidence\n")
    assert all(row.rank for row in swanson.discover("migraine", "magnesium", as_of=1987))


def test_evidence(swanson):
    assert [row["document"] for row in run_json("evidence", "spasm", "migraine")] == [
        "PMID:1",
        "PMID:2",
    ]
    assert [row.year for row in swanson.evidence("spasm", "migraine", as_of=1989)] == [1980]


def test_names(swanson):
    assert [row.id for row in swanson.find("m")] == ["D:1", "C:1", "spasm"]
    assert swanson.evidence("Mg", "spasm")[0].subject == "Magnesium"
    with pytest.raises(ConceptError, match='Did you mean "Migraine"'):
        swanson.discover("migrane")
    with pytest.raises(ConceptError, match=r"could be 2 concepts.*\n  D:1  Migraine.*\n  C:1"):
        swanson.discover("Hemicrania")
    with pytest.raises(ConceptError, match="no evidence dated 1900 or earlier"):
        swanson.discover("migraine", as_of=1900)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"type": "gene"}, "types are: Chemical, Disorder, dsyn, elii"),
        ({"scorer": "jacard"}, 'no scorer "jacard". Choose from: default'),
        ({"top": -1}, "--top must be 0 or more"),
        ({"target": "d:1"}, "the same concept"),
        ({"target": "zinc", "scorer": "l3"}, "l3 ranks targets"),
    ],
)
def test_bad_options(swanson, options, message):
    with pytest.raises(LbdgraphError, match=message):
        swanson.discover("migraine", **options)


def test_evaluate(swanson):
    (row,) = run_json("evaluate", "--as-of", 1987, "--scorer", "common-neighbours")
    assert (row["scorer"], row["queries"], row["mr"], row["map"]) == (
        "common-neighbours",
        2,
        1,
        100,
    )
    assert row["chance"]["map"] == pytest.approx(75)
    assert swanson.evaluate(as_of=1987, scorer="l3", sample=1)[0].queries == 1
    assert "nothing to judge by" in run("evaluate", "--as-of", 1990, check=False).stderr


def test_batches(graph, tmp_path):
    assert "This graph is empty" in run("find", "x", check=False).stderr
    table = write_table(tmp_path / "june.tsv", "a b", [("x", "y")])
    assert "2 concepts, 1 predications" in run("load", table).stdout
    assert graph.load(table).notes == ['This is already loaded, as "june".']
    write_table(table, "a b", [("x", "z")])
    with pytest.raises(LbdgraphError, match='already called "june"'):
        graph.load(table, name="june")
    assert graph.load(table).batch == "june-2"
    assert graph.cypher("MATCH (c:Concept {id: 'x'}) RETURN c.batches AS b") == [
        {"b": ["june", "june-2"]}
    ]
    assert "The batches are: june, june-2." in run("undo", "july", check=False).stderr


def test_a_later_batch_dates_and_retracts_earlier_evidence(swanson, tmp_path):
    swanson.load(
        write_table(
            tmp_path / "d.tsv",
            "pmid year retracted",
            [(10, 1970, "no"), (7, 1960, "no"), (3, None, "yes")],
        )
    )
    years = swanson.cypher(
        "MATCH (a)-[r:INHIBITS]->() WHERE a.id IN ['zinc', 'aspirin'] RETURN r.year AS y ORDER BY y"
    )
    assert years == [{"y": 1970}, {"y": 1975}]
    assert {row.name for row in swanson.discover("migraine", as_of=1987, scorer="l3")} == {
        "Magnesium",
        "zinc",
    }


def test_a_crowded_document_keeps_its_mentions_but_links_nothing(graph, tmp_path):
    rows = [(f"c{c}", pmid, 2000) for pmid, size in [(1, 201), (2, 3)] for c in range(size)]
    loaded = graph.load(write_table(tmp_path / "m.tsv", MENTIONS, rows))
    assert loaded.added["mentions"] == 204
    assert graph.cypher("MATCH ()-[r:CO_OCCURS]->() RETURN count(r) AS n") == [{"n": 3}]
    assert "over 200 concepts" in loaded.notes[0]
    assert [row.document for row in graph.evidence("c0", "c1")] == ["PMID:2"]
    assert graph.discover("c0", scorer="jaccard") == []


def test_links_can_be_narrowed(loaded):
    for links, co_occurring in [("stated", {False}), ("co-occurring", {True})]:
        found = loaded.discover("c004", scorer="jaccard", links=links)
        statements = [
            s for row in found for path in row.paths for step in path.steps for s in step.statements
        ]
        assert {s.predicate == "CO_OCCURS" for s in statements} == co_occurring


def test_build_stores_the_vectors_that_similar_compares(loaded):
    run("build", "line", "--dimensions", 64)
    loaded.build("psi")
    nearest = loaded.cypher("""
        MATCH (c:Concept {id: 'c004'})
        CALL db.index.vector.queryNodes('lbdgraph_line', 4, c.line) YIELD node, score
        RETURN node.id AS id, size(node.line) AS size, 2 * score - 1 AS cosine SKIP 1""")
    assert [
        (row["id"], row["size"], pytest.approx(row["cosine"], abs=1e-5)) for row in nearest
    ] == [(row["id"], 64, row["score"]) for row in run_json("similar", "c004", "--top", 3)]
    (best,) = loaded.similar("c004", by="psi", top=1)
    rows = loaded.cypher(
        "MATCH (c:Concept) WHERE c.id IN $ids RETURN c.psi_binary AS v", ids=["c004", best.id]
    )
    one, other = (np.unpackbits(np.frombuffer(row["v"], np.uint8)) for row in rows)
    assert (len(one), 1 - 2 * np.mean(one != other)) == (32_000, pytest.approx(best.score))


def test_loaded_text_stays_text(graph, tmp_path):
    names = ["=1+1", "x`) DETACH DELETE (n) //'\"", "[bold]<script>\x1b[31m"]
    rows = [
        (names[1], "a`]->() b", other, 1, 2000, "@SUM(1) [/i]") for other in (names[0], names[2])
    ]
    graph.load(write_table(tmp_path / "t.tsv", PREDICATIONS + " sentence", rows), name=names[1])
    assert sorted(
        row["name"] for row in graph.cypher("MATCH (c:Concept) RETURN c.name AS name")
    ) == sorted(names)
    for command in [("discover", names[0], "--scorer", "jaccard"), ("find", "bold")]:
        shown = run(*command).stdout
        assert "[bold]<script>" in shown and "\x1b" not in shown
    (row,) = csv.DictReader(io.StringIO(run("evidence", *names[:2], "--output", "csv").stdout))
    assert (row["predicate"], row["object"], row["sentence"]) == ("A_B", "'=1+1", "'@SUM(1) [/i]")


def test_a_warm_start_keeps_vectors_near_their_last_place(loaded, tmp_path):
    with pytest.raises(LbdgraphError, match="--warm-start needs LINE vectors"):
        loaded.build("line", warm_start=True)
    loaded.build("line", order=1, metric="llr", dimensions=32)
    ids, before = loaded.vectors("line")
    loaded.load(write_table(tmp_path / "new.tsv", "a b year", [("c004", "a newcomer", 2020)]))
    loaded.build("line", warm_start=True, seed=1)
    after = dict(zip(*loaded.vectors("line")))
    assert np.mean([after[id_] @ vector for id_, vector in zip(ids, before)]) > 0.5
    assert after["a newcomer"] @ after["c004"] > 0.3
