"""The seven laws, on a real server."""

import random
import shutil
import signal
import subprocess
import time
from itertools import pairwise

import pytest

import lbdgraph
from lbdgraph.store import Writer

from support import (
    COMMAND,
    contexts_by_hand,
    dump,
    literature,
    pasted,
    run,
    run_json,
    write_literature,
    write_table,
)

SOURCE = "c004"


def answers(graph, scorers=("jaccard", "l3", "psi"), source=SOURCE, **options):
    return [graph.discover(source, scorer=name, top=0, **options).to_dicts() for name in scorers]


def empty(graph):
    for batch in graph.batches():
        graph.undo(batch.name)


def awkward_batches(folder, seed):
    """Batches that overlap, and that rename, merge, date and retract what the others hold."""
    rng = random.Random(seed)
    predications, mentions = literature(seed)
    pieces = [
        write_literature(
            folder, predications[start : start + 25], rng.sample(mentions, 60), f"part{start}"
        )
        for start in (0, 20, 40)
    ]
    names = [
        (f"X:{c}", f"C{c:03}", rng.choice(["Gene", "dsyn"]), None)
        for c in rng.sample(range(5, 30), 6)
    ]
    tables = [
        ("id name type same_as", [*names, ("c001", None, "phsu", "c002")]),
        (
            "pmid year retracted",
            [
                (p, rng.randint(1995, 2015), rng.random() < 0.2)
                for p in rng.sample(range(1, 61), 15)
            ],
        ),
        ("a b year", [("c003", "c009", 2001), ("c009", "c003", 2001), ("C003", "c011", None)]),
    ]
    return pieces + [[write_table(folder / f"t{i}.tsv", *table)] for i, table in enumerate(tables)]


@pytest.mark.parametrize("seed", range(2))
def test_1_order_pieces_and_repeats_make_no_difference(graph, tmp_path, seed):
    batches = awkward_batches(tmp_path, seed)
    scorers = ["jaccard", "psi", *(["default"] if seed == 0 else [])]
    graph.load(*(file for batch in batches for file in batch))
    whole = dump(graph), answers(graph, scorers), answers(graph, as_of=2006)
    empty(graph)
    assert dump(graph) == []
    shuffled = random.Random(seed).sample(batches, len(batches))
    for number, files in enumerate([*shuffled, shuffled[0]]):
        graph.load(*files, name=str(number))
    assert (dump(graph), answers(graph, scorers), answers(graph, as_of=2006)) == whole
    assert len(whole[1][0]) > 5


@pytest.mark.parametrize("seed", [3])
def test_2_undo_leaves_the_graph_as_it_was(graph, tmp_path, seed):
    batches = awkward_batches(tmp_path, seed)
    for number, files in enumerate(batches):
        graph.load(*files, name=str(number))
    whole = dump(graph)
    for number in random.Random(seed).sample(range(len(batches)), len(batches)):
        graph.undo(str(number))
        without = dump(graph), answers(graph), graph.status().version
        assert without[0] != whole
        graph.load(*batches[number], name="again")
        assert dump(graph) == whole
        graph.undo("again")
        assert (dump(graph), answers(graph), graph.status().version) == without
        graph.load(*batches[number], name=str(number))


def test_3_bad_input_loads_nothing(loaded, tmp_path):
    before = dump(loaded)
    good = write_table(tmp_path / "good.tsv", "a b", [("x", "y")])
    bad = write_table(tmp_path / "bad.tsv", "a b year", [("x", "z", 2019), ("y", "z", "20l9")])
    with pytest.raises(
        lbdgraph.InputError, match=r'bad.tsv, line 3: "20l9" holds no four-digit year'
    ):
        loaded.load(good, bad)
    assert dump(loaded) == before


@pytest.mark.parametrize("action", ["load", "undo"])
def test_3_an_interrupt_after_any_transaction_leaves_all_or_nothing(
    graph, tmp_path, monkeypatch, action
):
    first, *others = awkward_batches(tmp_path, 0)
    files = [file for batch in others for file in batch]
    graph.load(*first, name="first")
    states = {1: dump(graph)}
    graph.load(*files, name="second")
    states[2] = dump(graph)
    write, left = Writer.write, None

    def interrupted(self, query, **parameters):
        nonlocal left
        records = write(self, query, **parameters)
        if left is not None and (left := left - 1) == 0:
            raise KeyboardInterrupt
        return records

    monkeypatch.setattr(Writer, "write", interrupted)
    for transactions in range(1, 100):
        if action == "undo":
            graph.load(*files, name="second")
        elif len(graph.batches()) == 2:
            graph.undo("second")
        left = transactions
        try:
            graph.load(*files, name="second") if action == "load" else graph.undo("second")
        except KeyboardInterrupt:
            left = None
            assert dump(graph) == states[len(graph.batches())]
            assert graph.cypher("MATCH (b:Batch) RETURN count(b) AS n")[0]["n"] == len(
                graph.batches()
            )
        else:
            break
    assert transactions > 10


@pytest.mark.parametrize("victim", ["client", "server", "ctrl-c"])
def test_3_a_kill_in_mid_load_leaves_nothing(loaded, server, tmp_path, victim):
    before = dump(loaded), answers(loaded)
    files = write_literature(tmp_path, *literature(1, concepts=900, documents=25_000), "big")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    load = subprocess.Popen([*COMMAND, "load", *files], stderr=subprocess.PIPE, text=True)
    store = loaded._session.store  # the API itself would wait for the load to end
    while store.run("MATCH ()-[r:MENTIONS]->() RETURN count(r)")[0][0] < 1000:
        assert load.poll() is None
        time.sleep(0.02)
    if victim == "server":
        server.process().kill()
    else:
        load.send_signal(signal.SIGKILL if victim == "client" else signal.SIGINT)
    assert "Traceback" not in load.communicate()[1]
    assert load.returncode != 0
    assert [batch["name"] for batch in run_json("batches")] == ["base"]
    with lbdgraph.connect() as graph:
        assert (dump(graph), answers(graph)) == before


def test_3_a_reader_never_sees_part_of_a_load(loaded, tmp_path):
    files = write_literature(tmp_path, *literature(1, concepts=300, documents=15_000), "big")
    before, seen = answers(loaded, ["jaccard"], paths=1), []
    loads = [subprocess.Popen([*COMMAND, "load", *files]) for _ in range(2)]
    while any(load.poll() is None for load in loads):
        seen.append(answers(loaded, ["jaccard"], paths=1))
    after = answers(loaded, ["jaccard"], paths=1)
    assert [load.returncode for load in loads] == [0, 0]
    assert len(loaded.batches()) == 2
    assert before != after
    assert all(answer in (before, after) for answer in seen)


def test_3_a_reader_does_not_wait_for_a_load(loaded, tmp_path, monkeypatch):
    before, during, write = answers(loaded, ["jaccard"]), [], Writer.write

    def watched(self, query, **parameters):
        records = write(self, query, **parameters)
        if query.startswith(("ingest/put", "ingest/delete")):
            with lbdgraph.connect() as reader:
                during.append(answers(reader, ["jaccard"]))
        return records

    monkeypatch.setattr(Writer, "write", watched)
    loaded.load(*write_literature(tmp_path, *literature(1), "more"))
    assert len(during) > 5 and all(answer == before for answer in during)
    assert answers(loaded, ["jaccard"]) != before


def test_4_later_evidence_changes_no_rank_or_score(graph, tmp_path):
    predications, mentions = literature(0, concepts=200, documents=900)
    predications.append(("a latecomer", "AFFECTS", SOURCE, 9999, 2009))  # shifts every numbering
    early = [
        [row for row in rows if row[-1] and row[-1] <= 2007] for rows in (predications, mentions)
    ]
    scorers = ["default", "line", "psi", "llr", "l3"]

    def ranking(**options):
        found = answers(graph, scorers, **options)
        return [[{**row, "reported": None} for row in rows] for rows in found]

    graph.load(*write_literature(tmp_path, predications, mentions))
    with_future, of_all_years = ranking(as_of=2007), ranking()
    assert "formed after" in " ".join(graph.discover(SOURCE, as_of=2007).notes)
    empty(graph)
    graph.load(*write_literature(tmp_path, *early))
    assert ranking() == with_future != of_all_years


def test_5_a_load_outdates_answers_and_vectors(loaded, server, tmp_path):
    loaded.build()
    assert set(loaded.status().models.values()) == {"current"}
    scorers = ["jaccard", "line", "psi"]
    before = answers(loaded, scorers)
    # Another process loads, so nothing but Neo4j can tell this one.
    run("load", write_table(tmp_path / "new.tsv", "a b", [(SOURCE, before[0][0]["id"])]))
    after = answers(loaded, scorers)
    assert all(before[0][0]["id"] not in [row["id"] for row in rows] for rows in after)
    assert set(loaded.status().models.values()) == {"outdated"}
    assert loaded.cypher("MATCH (m:Model) RETURN DISTINCT m.outdated AS o") == [{"o": True}]
    shutil.rmtree(server.folder / "cache")
    with lbdgraph.connect() as graph:
        assert answers(graph, scorers) == after
    loaded.undo("new")
    assert set(loaded.status().models.values()) == {"current"}
    assert answers(loaded, scorers) == before


@pytest.mark.parametrize("as_of", [None, 2006])
def test_6_the_command_python_and_browser_agree(loaded, remote, as_of):
    python = loaded.discover(SOURCE, scorer="jaccard", as_of=as_of, top=0)
    command = [
        "discover",
        SOURCE,
        "--scorer",
        "jaccard",
        "--top",
        0,
        *(["--as-of", as_of] if as_of else []),
    ]
    assert run_json(*command) == run_json(*command, env=remote) == python.to_dicts()
    browser = pasted(loaded, "open_discovery", source=SOURCE, as_of=as_of, top=1000)
    assert [row["id"] for row in browser] == [row.id for row in python] != []
    assert [row["score"] for row in browser] == pytest.approx([row.score for row in python])


@pytest.mark.parametrize("as_of", [None, 2006])
def test_7_each_step_shown_was_loaded_with_its_documents(loaded, as_of):
    predications, mentions = literature(0)
    _, linking = contexts_by_hand(predications, mentions, as_of)
    found = loaded.discover(SOURCE, as_of=as_of, top=0)
    assert "not linked to c004 in this graph" in found.notes[0]
    steps = [
        both for row in found for path in row.paths for both in zip(pairwise(path.ids), path.steps)
    ]
    assert len(steps) > 10
    for (a, b), step in steps:
        assert step.statements
        for s in step.statements + step.against:
            assert {s.subject, s.object} == {a, b}
            for citation in s.documents:
                cited = int(citation.document.removeprefix("PMID:")), citation.year
                if s.predicate == "CO_OCCURS":
                    assert {(a, *cited), (b, *cited)} <= set(mentions)
                else:
                    ways = [
                        (s.subject, s.object),
                        *([(s.object, s.subject)] * ("INTERACTS" in s.predicate)),
                    ]
                    assert any((x, s.predicate, y, *cited) in predications for x, y in ways)
        rows = loaded.evidence(a, b, as_of=as_of)
        assert {row.document for row in rows if row.predicate != "NEG_TREATS"} == {
            f"PMID:{pmid}" for pmid in linking[a, b]
        }
