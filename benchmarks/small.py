"""The default against the best formula in hindsight, on small graphs cut from the real ones."""

from dataclasses import replace

import numpy as np
from quality import FORMULAS

from lbdgraph.cache import Cache
from lbdgraph.discovery.study import Study
from lbdgraph.evaluation.time_slice import evaluate
from lbdgraph.loaders import hpo
from lbdgraph.options import Judging, Method, TimeSlice

from support import facts_of
from timing import DATA

SCREENS = [
    *(16713569, 17643375, 19738201, 20211142, 20936779),
    *(21516116, 22658674, 22990118, 23443559, 23602568),
]
# Each graph's as-of year, and the shares of its documents up to then that are kept.
SHARES = {
    "biogrid": (2009, [0.005, 0.02, 0.08]),
    "gene2pubmed": (2013, [0.002, 0.008, 0.03]),
    "glioblastoma": (2015, [0.05, 0.2, 0.6]),
    "migraine": (1983, [0.003, 0.012, 0.05]),
    "demo": (2019, [0.02, 0.08, 0.3]),
}
YEARS_AHEAD, SEED = 4, 100


def run(folder):
    graphs = real_graphs(folder)
    worm = facts_of(*DATA.glob("interactions/native/*elegans*"))
    compare("The worm", (("worm", worm, year) for year in (2004, 2005, 2006)))
    compare("One screen", _screens(graphs["biogrid"]))
    compare("Some of the documents", _samples(graphs))
    undated = (
        (name, replace(part, years=np.maximum(part.years, year)), year)
        for name, part, year in _samples(graphs)
    )
    compare("The same, all of one year", undated)


def real_graphs(folder):
    tables = DATA / "interactions"
    return {
        "biogrid": facts_of(tables / "biogrid-human.tsv.gz"),
        "gene2pubmed": facts_of(tables / "gene2pubmed-human.tsv.gz", column="concept=gene"),
        "glioblastoma": facts_of(tables / "native/BIOGRID-PROJECT-glioblastoma.zip"),
        "migraine": facts_of(DATA / "literature/swanson/migraine-mentions.tsv.gz"),
        "demo": facts_of(*hpo.write_tables(folder)),
    }


def compare(title, splits):
    ratios = np.array([_against_the_best(*split) for split in splits])
    print(
        f"{title}: geometric mean {np.exp(np.log(ratios).mean()):.2f}, "
        f"worst {ratios.min():.2f}, {(ratios < 0.97).sum()} of {len(ratios)} over 3% below\n"
    )


def _screens(evidence):
    for pmid in SCREENS:
        screen = np.asarray(evidence.documents["id"]) == f"PMID:{pmid}"
        year = int(evidence.years[screen][0])
        yield pmid, _part(evidence, screen, year), year


def _samples(graphs):
    for name, (year, shares) in SHARES.items():
        draws = np.random.default_rng(SEED).random(len(graphs[name].years))
        for share in shares:
            yield name, _part(graphs[name], draws < share, year), year


def _part(evidence, documents, year):
    """These documents up to the year, and all those of the next few to judge by."""
    kept = np.where(evidence.years <= year, documents, evidence.years <= year + YEARS_AHEAD)
    return replace(evidence, retracted=evidence.retracted | ~kept)


def _against_the_best(name, evidence, year):
    study, judging = Study(evidence, Cache()).at(year), Judging(["default", *FORMULAS], sample=1000)
    default, *formulas = evaluate(study, judging, TimeSlice(), Method())
    best = max(formulas, key=lambda row: row.map)
    print(
        f"{name}, {year}: {len(study.snapshot.neighbours) // 2:,} links, {default.queries} "
        f"queries, MAP {default.map:.1f} against {best.map:.1f} ({best.scorer})",
        flush=True,
    )
    return default.map / best.map
