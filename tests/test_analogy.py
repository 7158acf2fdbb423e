"""Discovery by analogy: the walks, a planted analogy, and the commands."""

import itertools
import random
import shutil

import numpy as np
import pytest

import lbdgraph
from lbdgraph import LbdgraphError, lists
from lbdgraph.analogy.kin import Kinship
from lbdgraph.analogy.walks import Steps, pattern_of
from lbdgraph.discovery import study as study_module
from lbdgraph.evaluation.experiment import Experiment
from lbdgraph.evaluation.experiment import run as run_experiment

from support import (
    analogies,
    literature,
    run,
    run_json,
    shared,
    study_of,
    write_literature,
    write_table,
    write_typed,
)


def test_walks_sum_and_list_the_paths_that_visit_no_concept_twice(tmp_path):
    study = study_of(tmp_path, *write_literature(tmp_path, literature(0, concepts=9)[0], []))
    predications, size = study.predications, len(study.snapshot)
    steps, everyone = Steps.of(predications, size, 0.4), np.arange(size, dtype=np.int32)
    arrows = [row for row in predications.steps().T.tolist() if row[0] != row[2]]

    def weight(a, role, b, times):
        leaving = sum(row[:2] == [a, role] for row in arrows)
        arriving = sum(row[1:3] == [role, b] for row in arrows)
        return np.log2(1 + times) * (leaving * arriving) ** -0.4

    passable, sums = everyone != 5, {}
    paths = [[arrow] for arrow in arrows if arrow[0] == 0]
    for _ in range(2):
        paths = [
            [*path, arrow]
            for path in paths
            for arrow in arrows
            if arrow[0] == path[-1][2] != 5 and arrow[2] not in [step[0] for step in path]
        ]
        for path in paths:
            row = sums.setdefault(tuple(step[1] for step in path), np.zeros(size))
            row[path[-1][2]] += np.prod([weight(*step) for step in path])
    assert len(sums) > 50
    expected = np.array(list(sums.values()))
    assert steps.sums(0, list(sums), everyone, passable) == pytest.approx(expected)
    for target in range(1, size):
        assert steps.between(0, target, (), passable)[2].sum() == pytest.approx(
            expected[:, target].sum()
        )
        for pattern in itertools.islice(sums, 0, None, 7):
            assert steps.between(0, target, pattern, passable)[2].sum() == pytest.approx(
                sums[pattern][target]
            )


def test_kin_lend_their_scores_by_the_plain_formula_and_never_through_the_source(tmp_path):
    study = study_of(tmp_path, *write_literature(tmp_path, literature(0, concepts=9)[0], []))
    size, pool = len(study.snapshot), np.arange(2, 8, dtype=np.int32)
    steps = Steps.of(study.predications, size, 0.4)
    weights = np.zeros((len(steps.inverse), size, size))
    weights[steps.roles, np.arange(size).repeat(np.diff(steps.offsets)), steps.others] = (
        steps.weights
    )
    kinship, scores = Kinship.of(steps, pool, 99), np.random.default_rng(0).random(len(pool))
    assert {len(pattern_of(way)) for way in kinship.ways} == {1, 2}
    for (first, last), scale, lent in zip(
        kinship.ways, kinship.scales, kinship.lent(steps, 0, scores)
    ):
        kin = weights[first] if last < 0 else weights[first][:, 1:] @ weights[last][1:]
        np.fill_diagonal(kin, 0)
        assert lent == pytest.approx(scale * ((scale * scores) @ kin[pool][:, pool]))


def rediscover(folder, rows, **options):
    study = study_of(folder, write_typed(folder / "t.tsv", rows))
    sources = [f"disease{number}" for number in range(20)]
    experiment = Experiment.of({"relation": "TREATS", "top": 6, "sources": sources, **options})
    return run_experiment(study, experiment)


def test_a_planted_analogy_is_recovered_by_every_variant(tmp_path):
    rows = rediscover(tmp_path, analogies(0))
    assert len(rows) == 13
    assert all(row.found >= (60 if "max" in row.scorer else 25) for row in rows), [
        (r.scorer, r.found) for r in rows
    ]
    assert rows[0].map > 95
    assert [point.found for point in rows[1].curve] == sorted(
        point.found for point in rows[1].curve
    )


def test_a_shuffled_graph_gives_chance(tmp_path):
    rows = analogies(0)
    treated = [o for _, p, o in rows if p == "TREATS"]
    random.Random(0).shuffle(treated)
    found = rediscover(
        tmp_path, [(s, p, treated.pop() if p == "TREATS" else o) for s, p, o in rows]
    )
    assert np.mean([row.map for row in found]) == pytest.approx(found[0].chance.map, abs=2.5)
    assert all(row.found <= 9 for row in found)  # chance is 3


def test_a_direct_link_of_another_predicate_is_held_out_too(tmp_path):
    rows = [(s, p, o) for s, p, o in analogies(0) if p != "INHIBITS"]
    giveaways = [(s, "PALLIATES", o) for s, p, o in rows if p == "TREATS"]
    assert (
        f"in {len(rows) - len(giveaways):,} distinct"
        in rediscover(tmp_path, rows + giveaways, scorer="default").notes[0]
    )


@pytest.fixture
def planted(graph, tmp_path):
    """drug0 and drug40 are yet to be found for disease0, and drug80 is known."""
    hidden = {("drug0", "TREATS", "disease0"), ("drug40", "TREATS", "disease0")}
    warnings = [("drug40", "CAUSES", "disease0"), ("drug40", "NEG_TREATS", "disease0")]
    graph.load(write_typed(tmp_path / "t.tsv", [*(set(analogies(0)) - hidden), *warnings]))
    return graph


def test_discovery_by_relation(planted, tmp_path):
    done = run("discover", "disease0", "--relation", "treats", "--top", 2, "--paths", 1)
    assert "gene0 CAUSES disease0" in done.stdout and "drug0 INHIBITS gene0" in done.stdout
    assert "118 cues, weight" in done.stderr and "x CAUSES source, target INHIBITS x" in done.stderr
    cues = write_table(
        tmp_path / "cues.tsv", "drug disease", [(f"drug{n}", f"disease{n}") for n in range(1, 9)]
    )
    for options in [
        {},
        {"like": "disease1"},
        {"cues": cues},
        {"cues": [("disease1", "drug1"), ("disease2", "drug2")]},
        {"cue_type": ["drug", "disease"]},
        {"space": "binary", "combine": "max"},
        {"space": "complex", "combine": "max"},
        {"space": "complex", "like": "disease1"},
    ]:
        found = planted.discover("disease0", relation="TREATS", top=2, **options)
        assert {row.id: row.flags for row in found} == {
            "drug0": [],
            "drug40": ["causes source", "negated"],
        }, options
        assert all(row.paths[0].ids[1] in ("gene0", "gene1") for row in found)

    everything = planted.discover("disease0", relation="TREATS", top=0, include_known=True)
    assert [row.id for row in everything if "known" in row.flags] == ["drug80"]
    assert all(row.paths and len(row.paths[0].ids) > 2 for row in everything)
    noisy = planted.discover("disease0", relation="TREATS", top=0, space="binary", combine="max")
    assert sum("no path" in row.flags for row in noisy) == len(noisy) - 2 > 100
    assert (
        len(
            planted.discover(
                "disease0", relation="TREATS", space="binary", combine="max", threshold=6
            )
        )
        == 2
    )
    assert planted.discover("drug0", relation="TREATS")[0].id == "disease0"
    assert planted.discover("disease0", "drug0", relation="TREATS")[0].id == "gene0"


def test_a_pattern_has_order_and_direction(planted):
    def found(source, pattern, **options):
        return {row.id for row in planted.discover(source, pattern=pattern, top=0, **options)}

    assert found("drug0", "INHIBITS > CAUSES") == {"disease0"}
    assert (
        found("disease0", "inhibits -> causes")
        == found("disease0", "CAUSES-INV > INHIBITS-INV")
        == {"drug0"}
    )
    assert found("disease0", "INHIBITS > CAUSES", include_known=True) == {
        "drug0",
        "drug40",
        "drug80",
    }
    assert (
        found("disease0", "CAUSES > INHIBITS")
        == found("drug0", "INHIBITS > CAUSES", source_is="object")
        == set()
    )
    for options, message in [
        ({"pattern": "CAUSES"}, "two or three predicates"),
        ({"pattern": "CAUSES > CURES"}, 'no predicate "CURES". Choose from: AFFECTS'),
        ({"space": "binary"}, "--space needs a --relation"),
        ({"relation": "TREATS", "scorer": "l3"}, "--scorer does not go with --relation"),
        ({"like": "gene0"}, "no known TREATS pair"),
        ({"cues": [("drug1", "disease100")]}, 'No concept is called "disease100"'),
    ]:
        with pytest.raises(LbdgraphError, match=message):
            planted.discover("disease0", **options)


def test_the_experiment_as_a_command(planted, tmp_path):
    (row,) = run_json(
        "evaluate",
        "--relation",
        "TREATS",
        "--source-type",
        "disease",
        "--top",
        5,
        "--scorer",
        "default",
        "--plot",
        tmp_path / "f.svg",
    )
    assert (row["scorer"], row["found"], row["held_out"]) == ("default", 118, 118)
    assert "Complex space, individual cues" in (tmp_path / "f.svg").read_text()


def test_both_spaces_are_stored_whole_and_read_back(planted, server, monkeypatch):
    def on_nodes():
        return planted.cypher(
            "MATCH (c:Concept) RETURN c.psi_binary AS b, c.psi_complex AS z ORDER BY c.id"
        )

    planted.build("psi", without="AFFECTS")
    whole, asked = (
        on_nodes(),
        planted.discover("disease0", relation="TREATS", space="complex").to_dicts(),
    )
    assert [row["z"] for row in whole] == [
        row.tobytes() for row in planted.vectors("psi_complex")[1]
    ]
    shutil.rmtree(server.folder / "cache")
    with lbdgraph.connect() as graph, monkeypatch.context() as patch:
        patch.delattr(study_module, "encode")
        assert graph.discover("disease0", relation="TREATS", space="complex").to_dicts() == asked
    run("build", "psi", "--hold-out", "drug:disease")
    assert on_nodes() == whole
    assert planted.discover("disease0", relation="TREATS", space="complex").to_dicts() != asked
    assert planted.build("psi", space="binary", reset=True)[0].settings["without"] == []
    assert on_nodes() != whole
    with pytest.raises(LbdgraphError, match='no predicate "CURES"'):
        planted.build("psi", predicates="cures")


@pytest.mark.parametrize(
    "text",
    [
        "a, b\tc\nd\te\n",
        'My cues\n\nSubject;Object;Note\n"a, b";c;x\n;;\nd;e;\n',
        '"a, b",c\r\nd, e\r\n',
        "object|subject\nc|a, b\ne|d",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "list").write_bytes(text.encode())
    entries = lists.read_list(tmp_path / "list", lists.PAIRS)
    assert [entry.cells for entry in entries] == [
        {"subject": "a, b", "object": "c"},
        {"subject": "d", "object": "e"},
    ]


def test_hetionet(tmp_path):
    folder = shared("literature/hetionet")
    study = study_of(tmp_path, folder / "predications.tsv.gz", folder / "concepts.tsv.gz")
    rows = run_experiment(
        study, Experiment.of({"relation": "TREATS", "sources": folder / "cancers.txt"})
    )
    assert "in 850,052 distinct" in rows.notes[0]
    assert (rows[0].queries, rows[0].held_out) == (30, 286)
    assert rows[0].found >= 2 * max(row.found for row in rows[1:])
    assert rows[0].found >= 125 and rows[0].map >= 12
