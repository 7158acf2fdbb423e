"""Make a past for a graph by hiding documents: they are given a later year."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lbdgraph.arrays import Offsets, Years
from lbdgraph.discovery.study import Study
from lbdgraph.line.training import WARM_SHARE
from lbdgraph.snapshot.evidence import UNDATED

HIDDEN_SHARE = 0.15  # of the documents, in each of two rounds, where there are no years to go by
FOLDS = 8


def with_random_years(study: Study) -> Study:
    """Years 0 to 2, dealt to the documents that count, so that to hide some is to go back."""
    documents, shares = _documents(study), [1 - 2 * HIDDEN_SHARE, HIDDEN_SHARE, HIDDEN_SHARE]
    years = np.full_like(study.evidence.years, UNDATED)
    years[documents] = np.random.default_rng(0).choice(3, len(documents), p=shares)
    return _with_years(study, years)


def folds(study: Study) -> Iterator[tuple[Study, Study]]:
    """The study without each share of its documents in turn, and then with it."""
    assert study.as_of is not None
    documents, random = _documents(study), np.random.default_rng(study.settings.ranker.seed)
    # LINE cannot go on from vectors that saw the hidden documents, and a cold start is dear.
    line = study.settings.line
    line = replace(line, samples=math.ceil(WARM_SHARE * line.samples_for(study.snapshot)))
    hasty = replace(study, settings=replace(study.settings, line=line))
    for hidden in np.array_split(random.permutation(documents), FOLDS):
        years = np.full_like(study.evidence.years, UNDATED)
        years[documents] = study.evidence.years[documents]
        years[hidden] = study.as_of + 1
        earlier = _with_years(hasty, years)
        yield earlier, earlier.at(study.as_of + 1)


def _documents(study: Study) -> Offsets:
    """Those in its snapshot, so that what else is loaded does not change the deal."""
    cited = np.zeros_like(study.counting.documents)
    cited[study.evidence.predications[3]] = cited[study.evidence.mentions[1]] = True
    return np.flatnonzero(study.counting.documents & cited)


def _with_years(study: Study, years: Years) -> Study:
    return replace(study, evidence=replace(study.evidence, years=years), cache=study.cache.aside())
