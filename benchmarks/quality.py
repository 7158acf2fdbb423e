"""The tables of docs/benchmarks.md on how good the answers are. They take over an hour."""

import subprocess
import sys

from timing import DATA

# Each graph's years. The first is the headline's.
GRAPHS = {"biogrid": (2014, 2012), "gene2pubmed": (2016, 2014)}
FORMULAS = ["lion", "l3", "degree", "common-neighbours", "neighbour-jaccard"]


def run(folder):
    hetionet, on = DATA / "literature/hetionet", ["--graph", "hetionet"]
    _show("load", *sorted(hetionet.glob("*.gz")), *on)
    _show("evaluate", "--relation", "TREATS", "--sources", hetionet / "cancers.txt", *on)
    _show("server", "stop", *on)

    _show("demo")
    _default("demo", 2018)
    _show("load", DATA / "interactions/native/BIOGRID-PROJECT-glioblastoma.zip", "--graph", "gbm")
    for year in (2017, 2019):
        _default("gbm", year)

    for name, (headline, *others) in GRAPHS.items():
        on = ["--graph", name]
        _show("load", DATA / f"interactions/{name}-human.tsv.gz", "--column", "concept=gene", *on)
        _default(name, headline, runs=3)
        for year in others:
            _default(name, year)
        for half in ("development", "test"):
            sample = ["--as-of", headline, "--half", half, "--sample", 1000]
            _show("evaluate", *sample, *_scorers("neural", *FORMULAS), *on)
        _show("server", "stop", *on)


def _default(name, year, runs=1):
    scorers = _scorers("default", *FORMULAS)
    _show("evaluate", "--graph", name, "--as-of", year, "--runs", runs, *scorers)


def _scorers(*names):
    return [f"--scorer={name}" for name in names]


def _show(*arguments):
    print("lbdgraph", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "lbdgraph", *map(str, arguments)], check=True)
