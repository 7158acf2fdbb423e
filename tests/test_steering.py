"""Steering, longer paths, and what counts as new."""

import itertools
import statistics

import numpy as np
import pytest

from lbdgraph import LbdgraphError
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.options import Method
from lbdgraph.scorers import three_steps

from support import literature, run_json, study_of, write_literature, write_table

COLUMNS = "subject predicate object pmid year system species score publication_type"
ROWS = [
    ("spasm", "CAUSES", "migraine", 1, 1980, "assay", 9606, 0.9, "Review"),
    ("spasm", "CAUSES", "migraine", 2, 1990, "screen", 9606, 0.2, None),
    ("zinc", "INHIBITS", "spasm", 3, 1981, "assay", 9606, 0.9, "Review"),
    ("zinc", "INHIBITS", "spasm", 4, 1982, "assay", 9606, 0.9, None),
    ("tin", "STIMULATES", "spasm", 5, 1991, "screen", 10090, 0.1, None),
    *(
        (*words.split(), pmid, 1985, None, None, None, None)
        for pmid, words in enumerate(
            [
                "migraine AFFECTS Humans",
                "gout AFFECTS Humans",
                "clot CAUSES migraine",
                "iron INHIBITS clot",
                "iron INTERACTS_WITH lead",
                "salt INHIBITS clot",
                "salt TREATS migraine",
                "tea INHIBITS clot",
                "tea AFFECTS migraine",
                "migraine ISA headache",
                "headache ISA pain",
                "aura ISA migraine",
                "light CAUSES aura",
                "shade INHIBITS light",
            ],
            10,
        )
    ),
]
TYPES = [
    ("spasm", "patf", "C1"),
    ("clot", "Gene", None),
    ("zinc", "elii", None),
    ("tin", "elii", None),
    ("iron", "elii", None),
]
USUAL = "zinc tin iron light"


@pytest.fixture
def steered(graph, tmp_path):
    graph.load(
        write_table(tmp_path / "p.tsv", COLUMNS, ROWS),
        write_table(tmp_path / "c.tsv", "id type tree", TYPES),
    )
    return graph


def test_each_option_steers_every_scorer(steered, tmp_path):
    listing = write_table(tmp_path / "list.txt", "name", [("Zinc",), ("clot",)])
    for options, expected in [
        ({}, USUAL),
        ({"generic": "keep"}, f"{USUAL} gout"),
        ({"min_evidence": 2}, "zinc"),
        ({"since": 1986}, "tin"),
        ({"predicates": "causes,inhibits"}, "zinc iron"),
        ({"system": "Assay"}, "zinc"),
        ({"species": "human"}, "zinc"),
        ({"min_score": 0.5}, "zinc"),
        ({"publication_type": "review"}, "zinc"),
        ({"exclude": "spasm"}, "iron light"),
        ({"exclude": listing}, "tin light"),
        ({"max_degree": 3}, "zinc tin light"),
        ({"targets": listing}, "zinc"),
        ({"type": "Element, Ion, or Isotope"}, "zinc tin iron"),
        ({"type": "Chemicals & Drugs", "through": "Disorder"}, "zinc tin"),
        ({"through": ["clot", "aura"]}, "iron light"),
        ({"hops": 3}, f"{USUAL} lead shade"),
        ({"hops": 3, "through": ["clot", "aura", "iron"]}, "iron light lead"),
        ({"also": "iron"}, "zinc tin light"),
        ({"narrower": True}, "zinc tin iron shade"),
        ({"known_by": "TREATS", "through": "clot", "targets": ["tea", "salt"]}, "tea"),
        ({"known_from": 2, "targets": ["tea", "salt", "spasm"]}, "tea salt"),
    ]:
        for scorer in ("default", "jaccard", "l3"):
            found = steered.discover(
                "migraine", scorer=scorer, top=0, **{"generic": "drop", **options}
            )
            assert sorted(row.name for row in found) == sorted(expected.split()), (options, scorer)
            assert all(row.paths for row in found)


def test_the_other_modes_are_steered_alike(steered):
    def names(*ends, **options):
        return [row.name for row in steered.discover("migraine", *ends, **options)]

    assert (names("gout"), names("gout", scorer="jaccard")) == ([], ["Humans"])
    assert "Generic concepts left out: 1" in " ".join(steered.discover("migraine").notes)
    assert (names("lead"), names("lead", hops=3), names("lead", hops=3, exclude="iron")) == (
        [],
        ["clot"],
        [],
    )
    for options, expected in [({"exclude": "spasm"}, ["iron"]), ({"min_evidence": 2}, ["zinc"])]:
        assert names(pattern="INHIBITS > CAUSES", **options) == expected
    (tin,) = steered.discover("migraine", since=1986)
    assert [c.document for c in tin.paths[0].steps[0].statements[0].documents] == ["PMID:2"]
    assert tin.search == "https://pubmed.ncbi.nlm.nih.gov/?term=%22migraine%22+AND+%22tin%22"
    flags = {row.name: row.flags for row in steered.discover("migraine", include_known=True, top=0)}
    assert (flags["salt"], flags["pain"], flags["zinc"]) == (["known"], ["broader"], [])
    with pytest.raises(
        LbdgraphError, match=r'no experimental system|system "x". This graph has: assay'
    ):
        names(system="x")


def test_many_sources_in_one_run(steered, tmp_path):
    (tmp_path / "s.txt").write_text("migraine\n\nzinc\ntin\n")
    rows = run_json("discover", "--sources", tmp_path / "s.txt", "--as-of", 1990)
    assert rows == [
        row
        for name in ("migraine", "zinc")
        for row in steered.discover(name, as_of=1990).to_dicts()
    ]
    (tmp_path / "s.txt").write_text("migraine\nzink\n")
    with pytest.raises(LbdgraphError, match=r's.txt, line 2: No concept is called "zink"'):
        steered.discover(sources=tmp_path / "s.txt")


def test_the_mesh_tree_makes_parents_and_children(graph, tmp_path):
    places = [("a", "C1"), ("b", "C1.1|D2"), ("c", "C1.1.5"), ("d", "C1.10"), ("hub", None)]
    links = write_table(tmp_path / "l.tsv", "a b", [(name, "hub") for name in "abcd"])
    graph.load(
        links, write_table(tmp_path / "t.tsv", "id type tree", [(i, "x", t) for i, t in places])
    )
    assert [row.name for row in graph.discover("b", scorer="count")] == ["d"]


@pytest.mark.parametrize(
    ("aggregate", "accumulate"), [("min", "sum"), ("avg", "max"), ("max", "sum")]
)
def test_three_hops_score_every_simple_path(tmp_path, monkeypatch, aggregate, accumulate):
    study = study_of(tmp_path, *write_literature(tmp_path, *literature(0)))
    snapshot, scorer = (
        study.snapshot,
        make_scorer(study, "npmi", Method(aggregate, accumulate, hops=3)),
    )
    weight = dict(zip(zip(snapshot.owners.tolist(), snapshot.neighbours.tolist()), scorer.weights))
    along, over = (
        {"min": min, "max": max, "avg": statistics.mean, "sum": sum}[way]
        for way in (aggregate, accumulate)
    )
    candidates, expected = scorer.candidates(4), []
    for target in candidates.tolist():
        inner = [c for c in range(len(snapshot)) if c not in (4, target)]
        walks = [
            list(itertools.pairwise([4, *way, target]))
            for n in (1, 2)
            for way in itertools.permutations(inner, n)
        ]
        paths = [
            along([weight[step] for step in walk])
            for walk in walks
            if all(step in weight for step in walk)
        ]
        assert sorted(scorer.routes(4, target).scored.scores) == pytest.approx(sorted(paths))
        expected.append(over(paths) if paths else 0)
    assert scorer.targets(4, candidates).scores == pytest.approx(expected)
    monkeypatch.setattr(three_steps, "MOST_PATHS", 20)
    assert not np.allclose(scorer.targets(4, candidates).scores, expected)
