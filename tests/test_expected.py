"""Values computed apart from lbdgraph, on real data, reproduced through the command."""

import pytest

from support import long, run, run_json, shared

FORMULAS = ["common-neighbours", "neighbour-jaccard", "degree", "jaccard", "l3"]


def test_swansons_migraine(graph):
    run("load", shared("literature/swanson/migraine-mentions.tsv.gz"))
    for as_of, candidates, places, elements, intermediates in [
        (None, 4128, [69, 59, 57], 60, 150),
        (1984, 3500, [104, 82, 73], 45, 97),
        (1987, 4127, [69, 59, 57], 60, 150),
    ]:
        ask = [
            "discover",
            "migraine disorders",
            "--top",
            0,
            "--paths",
            0,
            *(["--as-of", as_of] if as_of else []),
        ]
        for scorer, place in zip(["jaccard", "common-neighbours", "l3"], places):
            rows = run_json(*ask, "--scorer", scorer)
            assert (len(rows), next(r["rank"] for r in rows if r["name"] == "Magnesium")) == (
                candidates,
                place,
            )
        rows = run_json(*ask, "--scorer", "jaccard", "--type", "elii")
        assert (rows[0]["name"], len(rows)) == ("Magnesium", elements)
        closed = run_json(*ask, "magnesium", "--scorer", "jaccard")
        assert len(closed) == intermediates

    def first(rows):
        return {row["name"]: round(row["score"], 4) for row in rows[:3]}

    assert first(run_json(*ask, "--scorer", "jaccard")) == {
        "Arachidonic Acids": 1.2496,
        "Phentolamine": 1.1553,
        "Coronary Vessels": 1.1530,
    }
    assert first(closed) == {
        "Cortical Spreading Depression": 0.0128,
        "Hypertension": 0.0123,
        "Diet": 0.0118,
    }


@long
@pytest.mark.parametrize(
    ("file", "as_of", "queries", "table"),
    [
        ("biogrid", 2014, 6419, """949.89 2.69 3.77 3.46, 1210.29 2.84 4.32 4.30,
            974.65 0.68 0.36 1.09, 1018.81 3.42 4.89 5.17, 829.13 1.71 1.77 2.63"""),
        ("gene2pubmed", 2016, 8563, """763.28 4.36 5.19 4.57, 1111.56 2.49 2.83 3.19,
            893.54 3.70 4.03 4.61, 813.30 3.49 3.96 4.55, 697.49 4.80 5.28 6.06"""),
    ],
    ids=["biogrid", "gene2pubmed"],
)  # fmt: skip
def test_open_discovery_over_all_queries(file, as_of, queries, table):
    own = ["--graph", file]  # emptying the common server after these would take longer
    run("load", shared(f"interactions/{file}-human.tsv.gz"), "--column", "concept=gene", *own)
    rows = run_json("evaluate", "--as-of", as_of, *(f"--scorer={name}" for name in FORMULAS), *own)
    run("server", "stop", *own)
    for row, line in zip(rows, table.split(","), strict=True):
        mr, *percentages = map(float, line.split())
        assert (row["queries"], row["mr"]) == (queries, pytest.approx(mr, rel=1e-3))
        assert [row["mrr"], row["r_precision"], row["map"]] == pytest.approx(percentages, abs=0.02)
