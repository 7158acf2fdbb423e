"""A graph's own past, as lessons for the default ranker."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice, pairwise

import numpy as np

from lbdgraph.arrays import Indices, threaded
from lbdgraph.discovery import hiding
from lbdgraph.discovery.study import Study
from lbdgraph.rankers.inputs import Inputs
from lbdgraph.rankers.lessons import SCREEN, ClosedLesson, OpenLesson, closed_lesson, open_lesson
from lbdgraph.rankers.traits import METRICS, Traits
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.metrics import link_weights
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.predications import Predications
from lbdgraph.snapshot.reports import Reports
from lbdgraph.snapshot.snapshot import Snapshot

# A snapshot is taken where each of these shares of the links had formed.
SHARES = (0.3, 0.45, 0.6, 0.75, 0.9)
FEWEST_QUERIES, MOST_QUERIES = 40, 2500  # of a snapshot; the most is less for a large one
_FEWEST_HIDDEN = 20  # queries in each half of what is hidden; fewer teach no more than a formula
_PLENTY = 3000  # queries, over all snapshots
_LINKS_A_SNAPSHOT = 4e9  # read, over all its queries
_SCREENED_SHARE = 0.2  # of the links, from which a graph is one of screens


@dataclass(frozen=True, eq=False)
class Period:
    """A snapshot, and what it gained by the next one."""

    year: int
    lessons: list[OpenLesson]
    closed: list[ClosedLesson]
    anyone: list[tuple[OpenLesson, float]]  # sources at random, gaining or not, each with its pace
    has_screens: bool


@dataclass(frozen=True, eq=False)
class Past:
    types: list[str]  # as its lessons number them
    roles: list[str]
    periods: list[Period]
    years: list[int]  # that bound them; none if they were made by hiding evidence
    # Where a few documents make a year's links, the years teach only those documents' habits. So a
    # small graph, or one of screens, has more from hiding: before the last period, and after it.
    hidden_before: list[OpenLesson] = field(default_factory=list)
    hidden_after: list[OpenLesson] = field(default_factory=list)


def past_of(study: Study, types: list[str], roles: list[str]) -> Past:
    bounds = _years(study)
    periods = list(_periods(study, bounds, types, roles))
    if len(periods) < 2:
        return Past(types, roles, _halves(study, types, roles), [])
    years = [period.year for period in periods] + bounds[-1:]
    queries = unthinned(sum(len(period.lessons) for period in periods), study.snapshot)
    if not periods[-1].has_screens and queries >= _PLENTY:
        return Past(types, roles, periods, years)

    def hidden(year: int, folds: int) -> list[OpenLesson]:
        then = _passing(study, year)
        taught = _hidden(then, folds, _most_queries(then.snapshot) // 2, types, roles)
        return [lesson for lessons, _ in taught for lesson in lessons]

    before, after = hidden(periods[-1].year, hiding.FOLDS // 2), hidden(bounds[-1], hiding.FOLDS)
    return Past(types, roles, periods, years, before, after)


def unthinned(lessons: int, snapshot: Snapshot) -> float:
    """A very large graph is studied in fewer queries, which must not make it pass for small."""
    return lessons * MOST_QUERIES / _most_queries(snapshot)


def inputs_of(study: Study, types: list[str], roles: list[str]) -> Inputs:
    snapshot, base = study.snapshot, study.base

    def build() -> Traits:
        jaccard, llr, npmi = (
            study.weights(m) if m in study.metrics else link_weights(snapshot, m).values
            for m in METRICS
        )
        return Traits.of(Reports.of(study.counting, snapshot), jaccard, llr, npmi, study.line)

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


def _passing(study: Study, year: int) -> Study:
    """The study as of a year, with a cache that lasts no longer than it does."""
    return replace(study.at(year), cache=study.cache.aside(), passable=None)


def _periods(
    study: Study, years: list[int], types: list[str], roles: list[str]
) -> Iterator[Period]:
    later, line = None, None
    for start, end in pairwise(years):
        # This frees all that the last one built.
        earlier, later = later or _passing(study, start), _passing(study, end)
        earlier = (earlier.warmed(*line) if line else earlier).without_generic()
        if period := _period(earlier, later, types, roles, end == years[-1]):
            yield period
            line = earlier.snapshot.members, earlier.line


def _period(
    earlier: Study, later: Study, types: list[str], roles: list[str], is_last: bool
) -> Period | None:
    seed, most = earlier.settings.ranker.seed, _most_queries(earlier.snapshot)
    future = Future.between(earlier.snapshot, later.snapshot)
    sources = _gaining(earlier, future, most)
    if len(sources) < FEWEST_QUERIES:
        return None
    inputs = inputs_of(earlier, types, roles)
    anyone = future.anyone(seed)[: most * is_last]
    closed = islice(future.closed_queries(earlier.evidence, seed), most)
    assert earlier.as_of is not None
    with earlier.progress(earlier.job("Studying the graph"), None):
        return Period(
            earlier.as_of,
            [lesson for lesson in _lessons(inputs, future, sources) if lesson.gold.any()],
            [closed_lesson(inputs, query) for query in closed],
            [(lesson, inputs.pace(lesson.source)) for lesson in _lessons(inputs, future, anyone)],
            bool(np.mean(earlier.snapshot.closeness < 1 / SCREEN) >= _SCREENED_SHARE),
        )


def _halves(study: Study, types: list[str], roles: list[str]) -> list[Period]:
    """For a graph without years to go by: two periods, each of every other fold."""
    most = _most_queries(study.snapshot)
    halves = [Period(0, [], [], [], False) for _ in range(2)]
    for half, (lessons, closed) in zip(
        cycle(halves), _hidden(study, hiding.FOLDS, most, types, roles)
    ):
        half.lessons.extend(lessons[: most - len(half.lessons)])
        half.closed.extend(islice(closed, most - len(half.closed)))
        if len(halves[-1].lessons) == most:
            break
    return [half for half in halves if len(half.lessons) >= _FEWEST_HIDDEN]


def _hidden(
    study: Study, folds: int, most: int, types: list[str], roles: list[str]
) -> Iterator[tuple[list[OpenLesson], Iterator[ClosedLesson]]]:
    """What each fold teaches when it is hidden, and its links are sought from all the rest."""
    for earlier, future in islice(hiding.folds(study), folds):
        if sources := _gaining(earlier, future, most):
            inputs = inputs_of(earlier, types, roles)
            closed = future.closed_queries(earlier.evidence, earlier.settings.ranker.seed)
            with earlier.progress("Studying the graph with some links hidden", None):
                lessons = [one for one in _lessons(inputs, future, sources) if one.gold.any()]
                yield lessons, map(partial(closed_lesson, inputs), closed)


def _gaining(study: Study, future: Future, most: int) -> list[int]:
    return [query.source for query in islice(future.queries(study.settings.ranker.seed), most)]


def _most_queries(snapshot: Snapshot) -> int:
    return int(np.clip(_LINKS_A_SNAPSHOT / (1 + len(snapshot.neighbours)), 150, MOST_QUERIES))


def _lessons(inputs: Inputs, future: Future, sources: list[int]) -> list[OpenLesson]:
    def teach(source: int) -> OpenLesson | None:
        query = future.query(source)  # only now, since all their candidates may not fit
        if not len(query.candidates):
            return None
        return open_lesson(inputs, query, future.closeness_of(query))

    return [lesson for lesson in threaded(teach, sources) if lesson]
