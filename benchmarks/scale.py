"""The real commands on generated graphs. SCALE=1 is the papers' size, and the default a tenth."""

import os
import shutil
import sys

import numpy as np

import lbdgraph
from lbdgraph import places

import generate
from support import pasted
from timing import command, process, report, seconds

SCALE = float(os.environ.get("SCALE", 0.1))
PREDICATIONS, DOCUMENTS, CONCEPTS = (
    int(22_700_000 * SCALE),
    int(2_500_000 * SCALE),
    int(195_000 * SCALE**0.5),
)


def run(folder):
    _predications(folder)
    _co_occurrences(folder)


def _load(job, files, name):
    took, memory = process(sys.executable, "-m", "lbdgraph", "load", *files, "--graph", name)
    report(job, took, "s")
    report("  the client's peak memory", memory, "MB")
    report("  on disk", next(g.megabytes for g in lbdgraph.graphs() if g.graph == name), "MB")


def _predications(folder):
    on, concepts = ["--graph", "semmed"], int(60 * PREDICATIONS**0.5)
    ask = ["discover", "UMLS:C0005000", "--scorer", "jaccard", *on]
    _load(f"load {PREDICATIONS:,} predications", generate.semmeddb(folder, PREDICATIONS), "semmed")
    report("  then the first answer", command(*ask), "s")
    shutil.rmtree(places.graph_folder("semmed") / "cache")
    report("an answer from Neo4j alone", command(*ask), "s")
    report(
        "binary PSI, stored on the nodes", command("build", "psi", "--space", "binary", *on), "s"
    )
    with lbdgraph.connect("semmed") as graph:
        ours = seconds(lambda: graph.discover("UMLS:C0005000", scorer="jaccard", paths=0), 5)
        theirs = seconds(lambda: pasted(graph, "open_discovery", source="UMLS:C0005000"))
        report("score every candidate by Jaccard", ours, "s", "Cypher", theirs)
    more = generate.semmeddb(folder, 100_000, seed=1, concepts=concepts, first_pmid=30_000_000)
    report("100,000 more, until Jaccard answers", command("load", *more, *on) + command(*ask), "s")
    lbdgraph.remove("semmed")


def _co_occurrences(folder):
    _load(
        f"load {DOCUMENTS:,} PubTator documents",
        generate.pubtator(folder, DOCUMENTS, CONCEPTS),
        "pubtator",
    )
    with lbdgraph.connect("pubtator") as graph:
        (links,) = graph.cypher("MATCH ()-[r:CO_OCCURS]->() RETURN count(r) AS n")
        took = sum(command("build", model, "--graph", "pubtator") for model in ("line", "ranker"))
        report(f"LINE and the default ranker for {links['n']:,} links", took, "s")
        ids = [concept.id for concept in graph.find("word", top=0)]
        typical = [seconds(lambda i=i: graph.discover(i)) for i in ids[:: len(ids) // 11]]
        report("default discover, warm: typical source", np.median(typical), "s")
        report("default discover, warm: worst hub", seconds(lambda: graph.discover(ids[0]), 3), "s")
    lbdgraph.remove("pubtator")
