"""Loading over Bolt, as into anyone's server, against py2neo's bulk operations."""

import csv
import gzip
from collections import defaultdict

import py2neo
from py2neo import bulk

import lbdgraph
from lbdgraph.loaders.projection import TRANSACTION_ROWS

import generate
from timing import report, seconds

ROWS = 200_000


def run(folder):
    files, warming = (generate.semmeddb(folder, n, seed) for seed, n in enumerate([ROWS, 20_000]))
    times = {}
    for name, load in {"ours": _ours, "py2neo": _py2neo}.items():
        with lbdgraph.connect(name) as graph:
            graph.undo(graph.load(*warming).batch)  # which leaves the constraints
            times[name] = seconds(lambda load=load: load(graph.login(), files))
        lbdgraph.remove(name)
    job = f"{ROWS:,} predications over Bolt"
    report(job, ROWS / times["ours"], "rows/s", "py2neo", ROWS / times["py2neo"])


def _ours(login, files):
    with lbdgraph.connect(login=login) as graph:
        graph.load(*files)


def _py2neo(login, files):
    """It writes less: no documents, and of a statement's evidence only the last PMID."""
    server, key = py2neo.Graph(login.uri, auth=(login.username, login.password)), ("Concept", "id")
    names, stated = {}, defaultdict(list)
    with gzip.open(files[0], "rt") as lines:
        for row in csv.reader(lines):
            names |= {row[4]: row[5], row[8]: row[9]}
            stated[row[3]].append((row[4], {"pmid": row[2]}, row[8]))
    for rows in _transactions([list(concept) for concept in names.items()]):
        bulk.merge_nodes(server.auto(), rows, key, keys=["id", "name"])
    for predicate, everything in stated.items():
        for rows in _transactions(everything):
            bulk.merge_relationships(
                server.auto(), rows, predicate, start_node_key=key, end_node_key=key
            )


def _transactions(rows):
    return (rows[at : at + TRANSACTION_ROWS] for at in range(0, len(rows), TRANSACTION_ROWS))
