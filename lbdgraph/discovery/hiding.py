"""Make a past for a graph by hiding some of its evidence."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lbdgraph.arrays import NONE, Mask, Offsets
from lbdgraph.discovery.study import Study
from lbdgraph.line.training import WARM_SHARE
from lbdgraph.progress import silent
from lbdgraph.scorers.future import Future
from lbdgraph.snapshot.evidence import UNDATED, Evidence, last_year

FOLDS = 8


def folds(study: Study) -> Iterator[tuple[Study, Future]]:
    """The study without each share of its documents in turn, and the links that it then lacks.

    A document too large for a fold is hidden a share of its links at a time, so that a graph of
    one or two screens has a past too.
    """
    evidence, stated = study.evidence, study.evidence.predications
    sizes = np.bincount(stated[3, study.counting.predications()], minlength=len(evidence.years))
    large = sizes * FOLDS > sizes.sum()
    row_folds = _row_folds(evidence, large) if large.any() else None
    documents, random = _documents(study), np.random.default_rng(study.settings.ranker.seed)
    now = min(last_year(study.as_of), UNDATED - 2)
    hasty = _hasty(study).at(now)
    for fold, hidden in enumerate(
        np.array_split(random.permutation(documents[~large[documents]]), FOLDS)
    ):
        years = np.full_like(evidence.years, UNDATED)
        years[documents] = np.minimum(evidence.years[documents], now)
        years[hidden] = now + 1
        shown = stated if row_folds is None else stated.compress(row_folds != fold, axis=1)
        earlier = replace(
            hasty,
            evidence=replace(evidence, years=years, predications=shown),
            cache=study.cache.aside(),
            progress=silent,  # its year is made up
        ).without_generic()
        yield earlier, Future.lacking(earlier.snapshot, study.snapshot)


def _row_folds(evidence: Evidence, large: Mask) -> NDArray[np.int8]:
    """By the ids' hashes, so that a link is in one fold whichever large documents state it."""
    subjects, _, objects, documents = evidence.predications[:4]
    dealt = (evidence.keys[subjects] * evidence.keys[objects] >> 32) % FOLDS
    return np.where(large[documents], dealt.astype(np.int8), NONE)


def _documents(study: Study) -> Offsets:
    """Those in its snapshot, so that what else is loaded does not change the deal."""
    cited = np.zeros_like(study.counting.documents)
    cited[study.evidence.predications[3]] = cited[study.evidence.mentions[1]] = True
    return np.flatnonzero(study.counting.documents & cited)


def _hasty(study: Study) -> Study:
    """LINE cannot go on from vectors that saw what is hidden, and a cold start is dear."""
    line = study.settings.line
    line = replace(line, samples=math.ceil(WARM_SHARE * line.samples_for(study.snapshot)))
    return replace(study, settings=replace(study.settings, line=line))
