"""A graph's own past, as lessons for the default ranker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from lbdgraph.arrays import Indices, threaded
from lbdgraph.discovery.study import Study
from lbdgraph.rankers.inputs import Inputs
from lbdgraph.rankers.lessons import ClosedLesson, OpenLesson, closed_lesson, open_lesson
from lbdgraph.rankers.traits import METRICS, Traits
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.metrics import link_weights
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.snapshot import Snapshot

# A snapshot is taken where each of these shares of the links had formed.
SHARES = (0.3, 0.45, 0.6, 0.75, 0.9)
HIDDEN_SHARE = 0.15  # of the documents, in each of two rounds, where there are no years to go by
FEWEST_QUERIES, MOST_QUERIES = 40, 2500  # of a snapshot; the most is less for a large one
_LINKS_A_SNAPSHOT = 4e9  # read, over all its queries


@dataclass(frozen=True, eq=False)
class Period:
    """A snapshot, and what it gained by the next one."""

    year: int
    lessons: list[OpenLesson]
    closed: list[ClosedLesson]
    anyone: list[tuple[OpenLesson, float]]  # sources at random, gaining or not, each with its pace


def periods_of(study: Study, types: list[str], roles: list[str]) -> tuple[list[Period], list[int]]:
    """With the years that bound them; or, with none, periods made by hiding documents."""
    years = _years(study)
    periods = list(_periods(study, years, types, roles))
    if len(periods) > 1:
        return periods, [period.year for period in periods] + years[-1:]
    return list(_periods(_with_random_years(study), [0, 1, 2], types, roles)), []


def inputs_of(study: Study, types: list[str], roles: list[str]) -> Inputs:
    snapshot, base = study.snapshot, study.base

    def build() -> Traits:
        jaccard, llr, npmi = (
            study.weights(m) if m in study.metrics else link_weights(snapshot, m).values
            for m in METRICS
        )
        return Traits.of(snapshot, jaccard, llr, npmi, study.line)

    def numbered(names: list[str], among: list[str]) -> Indices:
        numbers = {name: number for number, name in enumerate(among)}
        return np.array([numbers.get(name, len(among)) for name in [*names, ""]], np.int32)

    traits = study.cache.get(Traits, study.key(study.embedding.digest), build)
    own_types, codes = study.first_types
    space = study.settings.psi["binary"].vector_space()
    return Inputs(
        snapshot,
        traits,
        study.line,
        base.psi(),
        space,
        numbered(own_types, types)[codes],
        numbered(roles_of(snapshot), roles),
    )


def roles_of(snapshot: Snapshot) -> list[str]:
    return Predications.of(snapshot).roles if snapshot.predicates else []


def _years(study: Study) -> list[int]:
    first = np.sort(study.snapshot.first_years)
    first = first[first != UNDATED]
    if 2 * len(first) <= len(study.snapshot.first_years):
        return []
    last = int(first[-1])
    for some in (first, first[first < last]):  # the second if one last year has most of the links
        places = (np.array(SHARES) * len(some)).astype(int) if len(some) else []
        years = sorted({min(int(year), last - 1) for year in some[places]})
        if len(years) > 2:
            break
    return [*years, last]


def _with_random_years(study: Study) -> Study:
    """Years 0 to 2, dealt to the documents that count, so that to hide some is to go back."""
    counted, shares = study.counting.documents, [1 - 2 * HIDDEN_SHARE, HIDDEN_SHARE, HIDDEN_SHARE]
    cited = np.zeros(len(counted), bool)
    cited[study.evidence.predications[3]] = cited[study.evidence.mentions[1]] = True
    years = np.full(len(counted), UNDATED, np.int16)
    years[counted & cited] = np.random.default_rng(0).choice(
        3, int((counted & cited).sum()), p=shares
    )
    return replace(study, evidence=replace(study.evidence, years=years), cache=study.cache.aside())


def _periods(
    study: Study, years: list[int], types: list[str], roles: list[str]
) -> Iterator[Period]:
    def at(year: int) -> Study:
        return replace(study.at(year), cache=study.cache.aside(), passable=None)

    later, line = None, None
    for start, end in pairwise(years):
        earlier, later = later or at(start), at(end)  # which frees all that the last one built
        earlier = (earlier.warmed(*line) if line else earlier).without_generic()
        if period := _period(earlier, later, types, roles, end == years[-1]):
            yield period
            line = earlier.snapshot.members, earlier.line


def _period(
    earlier: Study, later: Study, types: list[str], roles: list[str], is_last: bool
) -> Period | None:
    snapshot, seed = earlier.snapshot, earlier.settings.ranker.seed
    future = Future.between(snapshot, later.snapshot)
    most = int(np.clip(_LINKS_A_SNAPSHOT / (1 + len(snapshot.neighbours)), 150, MOST_QUERIES))
    sources = [query.source for query in islice(future.queries(seed), most)]
    if len(sources) < FEWEST_QUERIES:
        return None
    inputs = inputs_of(earlier, types, roles)
    linked = np.random.default_rng(seed).permutation(np.flatnonzero(snapshot.degrees))
    anyone = linked[: most * is_last].tolist()
    closed = islice(future.closed_queries(earlier.evidence, seed), most)

    def teach(source: int) -> OpenLesson | None:
        query = future.query(source)  # only now, since all their candidates may not fit
        return open_lesson(inputs, query) if len(query.candidates) else None

    assert earlier.as_of is not None
    with earlier.progress(earlier.job("Studying the graph"), None):
        return Period(
            earlier.as_of,
            [lesson for lesson in threaded(teach, sources) if lesson and lesson.gold.any()],
            [closed_lesson(inputs, query) for query in closed],
            [(lesson, inputs.pace(lesson.source)) for lesson in threaded(teach, anyone) if lesson],
        )
