"""What each kind of input adds to the default ranker: its MAP when trained without that kind.

The splits end before the years that the headline figures are judged on.
"""

import numpy as np

from lbdgraph.cache import Cache
from lbdgraph.discovery.exercise import Exercise
from lbdgraph.discovery.past import taught
from lbdgraph.discovery.periods import past_of
from lbdgraph.discovery.study import Study
from lbdgraph.rankers import attention
from lbdgraph.rankers.inputs import DATED, NAMES, PATH_NAMES
from lbdgraph.scorers.future import Future

from support import facts_of
from timing import DATA

SPLITS = {"biogrid": (2013, 2014), "gene2pubmed": (2013, 2016)}
QUERIES = 5000


def having(*words):
    return [name for name in NAMES if any(word in name for word in words)]


WITHOUT = {
    "nothing": [],
    "walks and L3": having("walks of", "l3"),
    "path scores": having(", sum", ", max", "common-neighbours", "neighbour-jaccard"),
    "ties by documents": having("shared documents", "through documents"),
    "the two ends' traits": having("source: ", "target: ", "degree"),
    "recency": DATED,
    "LINE and PSI": ["line", "psi", "line, min", "line, max"],
    "attention's inputs": PATH_NAMES,
}


def run(folder):
    for name, (year, until) in SPLITS.items():
        evidence = facts_of(DATA / f"interactions/{name}-human.tsv.gz", column="concept=gene")
        compare(name, Study(evidence, Cache()).at(year), until)


def compare(name, study, until):
    past = past_of(study)
    future = Future.between(study.snapshot, study.at(until).snapshot)
    exercise = Exercise(study, future, past.types, past.roles)
    later = exercise.lessons(exercise.gaining(QUERIES))
    for kind, unseen in WITHOUT.items():
        weights = taught(study, past, "cpu", unseen).weights
        precisions = [one.precision(attention.anchored(weights, one.candidates)) for one in later]
        print(
            f"{name}, {study.as_of} to {until}, without {kind}: {100 * np.mean(precisions):.2f}",
            flush=True,
        )
