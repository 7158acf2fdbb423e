"""The real commands on generated graphs. SCALE=1 is the papers' size, and the default a tenth."""

import os
import shutil
import threading
from contextlib import contextmanager, suppress

import numpy as np
import psutil

import lbdgraph
from lbdgraph import places
from lbdgraph.loaders import offline
from lbdgraph.server import LocalServer

import generate
import width
from support import pasted
from timing import command, report, seconds

SCALE = float(os.environ.get("SCALE", 0.1))
PREDICATIONS, DOCUMENTS = int(22_700_000 * SCALE), int(1_250_000 * SCALE)
CONCEPTS = int(195_000 * SCALE**0.5)
SOURCE, TARGET = "UMLS:C0005000", "UMLS:C0007000"


def run(folder):
    _predications(folder)
    _co_occurrences(folder)


def _predications(folder):
    on, concepts = ["--graph", "semmed"], int(60 * PREDICATIONS**0.5)
    ask = ["discover", SOURCE, "--scorer", "jaccard", *on]
    files = generate.semmeddb(folder, PREDICATIONS)
    loaded = _timed(f"load {PREDICATIONS:,} predications", ["load", *files, *on])
    loaded += _timed("  then the first answer", ask)
    _report_disk("semmed")
    with lbdgraph.connect("semmed") as graph:
        report("  in all", loaded, "s", "the bare importer", _bare_importer(graph))
    more = generate.semmeddb(folder, 100_000, seed=1, concepts=concepts, first_pmid=30_000_000)
    _timed("100,000 more, until Jaccard answers", ["load", *more, "--name", "more", *on], ask)
    shutil.rmtree(places.graph_folder("semmed") / "cache")
    _timed("an answer from Neo4j alone", ask)
    _timed("binary PSI, stored on the nodes", ["build", "psi", "--space", "binary", *on])
    _timed("the PSI paper's experiment", ["evaluate", *_experiment(folder, concepts), *on])
    with lbdgraph.connect("semmed") as graph:
        ours = seconds(lambda: graph.discover(SOURCE, scorer="jaccard", paths=0), 5)
        theirs = seconds(lambda: pasted(graph, "open_discovery", source=SOURCE), 3)
        report("score every candidate by Jaccard", ours, "s", "Cypher", theirs)
    _default("semmed")
    if SCALE <= 0.1:  # Browser's two-step queries take minutes each beyond that
        width.time_questions("semmed", SOURCE, TARGET, "TREATS")
        width.time_keeping("semmed", "more", folder)
    lbdgraph.remove("semmed")


def _co_occurrences(folder):
    files = generate.pubtator(folder, DOCUMENTS, CONCEPTS)
    _timed(f"load {DOCUMENTS:,} PubTator documents", ["load", *files, "--graph", "pubtator"])
    with lbdgraph.connect("pubtator") as graph:
        (links,) = graph.cypher("MATCH ()-[r:CO_OCCURS]->() RETURN count(r) AS n")
    report("  links", links["n"], "")
    _report_disk("pubtator")
    _default("pubtator")
    more = generate.pubtator(folder, 5000, CONCEPTS, seed=1, first_pmid=30_000_000)
    _timed("5,000 more documents", ["load", *more, "--graph", "pubtator"])
    lbdgraph.remove("pubtator")


def _default(name):
    builds = (["build", model, "--graph", name] for model in ("line", "ranker"))
    _timed("LINE and the default ranker", *builds)
    with lbdgraph.connect(name) as graph:
        query = "MATCH (c:Concept) RETURN c.id AS id ORDER BY c.count DESC, id"
        ids = [row["id"] for row in graph.cypher(query)]
        for kind, sources in {
            "typical source": ids[:: len(ids) // 11],
            "worst hub": ids[:1],
        }.items():
            times = [seconds(lambda s=source: graph.discover(s), 3) for source in sources]
            report(f"default discover, warm: {kind}", np.median(times), "s")


def _experiment(folder, concepts):
    """Its 1,158 cancers, and as candidates and cues the drugs: an eighth of the concepts."""
    cancers = np.flatnonzero(generate.TYPES[np.arange(concepts) % 8] == "neop")
    chosen = np.random.default_rng(0).permutation(cancers[:10_000])[:1158]
    (folder / "cancers.txt").write_text("".join(f"UMLS:C{number:07}\n" for number in chosen))
    drugs = ["--type=phsu", "--cue-type=phsu", "--cue-type=dsyn", "--source-is=object"]
    scorer = "--scorer=binary collective sub"
    return ["--relation=TREATS", "--sources", folder / "cancers.txt", *drugs, scorer]


def _bare_importer(graph):
    class Timed(LocalServer):
        def import_offline(self, *arguments):
            times.append(seconds(lambda: LocalServer.import_offline(self, *arguments)))

    times, state = [], graph._session.state()
    with offline.imported(graph._session.evidence(state), Timed("semmed"), state.batches, 0):
        return times[0]


def _report_disk(name):
    report("  on disk", next(g.megabytes for g in lbdgraph.graphs() if g.graph == name), "MB")


def _timed(job, *commands):
    with _peak_memory() as peak:
        took = sum(command(*arguments) for arguments in commands)
    report(job, took, f"s, in {max(peak) / 1e9:.1f} GB")
    return took


@contextmanager
def _peak_memory():
    """Of commands and servers together, less mapped files, which the system can take back."""

    def watch():
        while not done.wait(0.25):
            with suppress(psutil.Error):
                servers = {p for p in psutil.process_iter() if p.name() == "java"}
                used = [p.memory_info() for p in servers | set(psutil.Process().children())]
                totals.append(sum(one.rss - one.shared for one in used))

    totals, done = [0], threading.Event()
    threading.Thread(target=watch, daemon=True).start()
    yield totals
    done.set()
