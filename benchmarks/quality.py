"""The tables of docs/benchmarks.md on how good the answers are. They take about an hour."""

import subprocess
import sys

from timing import DATA

GRAPHS = {"biogrid": 2014, "gene2pubmed": 2016}


def run(folder):
    def show(*arguments):
        print("lbdgraph", *arguments, flush=True)
        subprocess.run([sys.executable, "-m", "lbdgraph", *map(str, arguments)], check=True)

    hetionet = DATA / "literature/hetionet"
    show("load", *sorted(hetionet.glob("*.gz")), "--graph", "hetionet")
    show(
        "evaluate",
        "--relation",
        "TREATS",
        "--sources",
        hetionet / "cancers.txt",
        "--graph",
        "hetionet",
    )
    for name, year in GRAPHS.items():
        show(
            "load",
            DATA / f"interactions/{name}-human.tsv.gz",
            "--column",
            "concept=gene",
            "--graph",
            name,
        )
        evaluate = ["evaluate", "--graph", name, "--as-of", year, "--scorer=lion", "--scorer=l3"]
        show(*evaluate, "--scorer=default", "--runs", 3)
        for half in ("development", "test"):
            show(
                *evaluate,
                "--scorer=neural",
                "--scorer=neighbour-jaccard",
                "--half",
                half,
                "--sample",
                1000,
            )
        show("server", "stop", "--graph", name)
