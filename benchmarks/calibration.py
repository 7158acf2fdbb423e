"""The back-test's shares, against what became of the pairs in a period as long as its own."""

import numpy as np

from lbdgraph.cache import Cache
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import Study
from lbdgraph.scorers.future import Future

from support import facts_of
from timing import DATA

SOURCES = 500


def run(folder):
    for name, year in {"biogrid": 2014, "gene2pubmed": 2016}.items():
        evidence = facts_of(DATA / f"interactions/{name}-human.tsv.gz", column="concept=gene")
        compare(name, Study(evidence, Cache()).at(year))


def compare(name, study):
    scorer = make_scorer(study, "default")
    later = study.at(study.as_of + np.diff(scorer.ranker.years)[-1].item())
    future, shares, linked = Future.between(study.snapshot, later.snapshot), [], []
    for query in map(future.query, future.anyone(0)[:SOURCES]):
        if len(query.candidates):
            shares.append(scorer.back_tested(scorer.targets(query.source, query.candidates).scores))
            linked.append(np.isin(np.arange(len(query.candidates)), query.gold))
    shares, linked = np.concatenate(shares), np.concatenate(linked)
    decades = np.floor(np.log10(shares))
    for decade in np.unique(decades):
        some = decades == decade
        print(
            f"{name}, {study.as_of} to {later.as_of}: {some.sum():>9,} pairs, "
            f"said {shares[some].mean():.3%}, were {linked[some].mean():.3%}",
            flush=True,
        )
