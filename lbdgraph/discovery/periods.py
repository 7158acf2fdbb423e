"""A graph's own past, as lessons for the default ranker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice, pairwise

import numpy as np

from lbdgraph.discovery import hiding
from lbdgraph.discovery.exercise import Exercise, roles_of
from lbdgraph.discovery.study import Study
from lbdgraph.rankers.lessons import SCREEN, ClosedLesson, OpenLesson
from lbdgraph.scorers.future import Future
from lbdgraph.snapshot.evidence import UNDATED
from lbdgraph.snapshot.snapshot import Snapshot

# A snapshot is taken where each of these shares of the links had formed.
SHARES = (0.3, 0.45, 0.6, 0.75, 0.9)
FEWEST_QUERIES, MOST_QUERIES = 40, 2500  # of a snapshot; the most is less for a large one
_FEWEST_HIDDEN = 20  # queries in each half of what is hidden; fewer teach no more than a formula
_PLENTY = 3000  # queries, over all snapshots
_LINKS_A_SNAPSHOT = 4e9  # read, over all its queries
_SCREENED_SHARE = 0.2  # of the links, from which a graph is one of screens

type _Setter = Callable[[Study, Future], Exercise]


@dataclass(frozen=True, eq=False)
class Period:
    """A snapshot, and what it gained by the next one."""

    year: int
    lessons: list[OpenLesson]
    closed: list[ClosedLesson]
    anyone: list[tuple[OpenLesson, float]]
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


def past_of(study: Study) -> Past:
    types, roles = study.first_types[0], roles_of(study.snapshot)
    bounds, set_exercise = _years(study), partial(Exercise, types=types, roles=roles)
    periods = list(_periods(study, bounds, set_exercise))
    if len(periods) < 2:
        return Past(types, roles, _halves(study, set_exercise), [])
    years = [period.year for period in periods] + bounds[-1:]
    queries = unthinned(sum(len(period.lessons) for period in periods), study.snapshot)
    if not periods[-1].has_screens and queries >= _PLENTY:
        return Past(types, roles, periods, years)
    before = _hidden(_passing(study, periods[-1].year), hiding.FOLDS // 2, set_exercise)
    after = _hidden(_passing(study, bounds[-1]), hiding.FOLDS, set_exercise)
    return Past(types, roles, periods, years, before, after)


def unthinned(lessons: int, snapshot: Snapshot) -> float:
    """A very large graph is studied in fewer queries, which must not make it pass for small."""
    return lessons * MOST_QUERIES / _most_queries(snapshot)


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


def _periods(study: Study, years: list[int], set_exercise: _Setter) -> Iterator[Period]:
    later, line = None, None
    for start, end in pairwise(years):
        # This frees all that the last one built.
        earlier, later = later or _passing(study, start), _passing(study, end)
        earlier = (earlier.warmed(*line) if line else earlier).without_generic()
        future = Future.between(earlier.snapshot, later.snapshot)
        if period := _period(start, set_exercise(earlier, future), end == years[-1]):
            yield period
            line = earlier.snapshot.members, earlier.line


def _period(year: int, exercise: Exercise, is_last: bool) -> Period | None:
    study, most = exercise.study, _most_queries(exercise.study.snapshot)
    sources = exercise.gaining(most)
    if len(sources) < FEWEST_QUERIES:
        return None
    with study.progress(study.job("Studying the graph"), None):
        return Period(
            year,
            exercise.lessons(sources),
            exercise.closed(most),
            exercise.anyone(most * is_last),
            bool(np.mean(study.snapshot.closeness < 1 / SCREEN) >= _SCREENED_SHARE),
        )


def _halves(study: Study, set_exercise: _Setter) -> list[Period]:
    """For a graph without years to go by: two periods, each of every other fold."""
    most = _most_queries(study.snapshot)
    halves = [Period(0, [], [], [], False) for _ in range(2)]
    for half, exercise in zip(cycle(halves), _folds(study, hiding.FOLDS, set_exercise)):
        half.lessons.extend(exercise.lessons(exercise.gaining(most - len(half.lessons))))
        half.closed.extend(exercise.closed(most - len(half.closed)))
        if len(halves[-1].lessons) == most:
            break
    return [half for half in halves if len(half.lessons) >= _FEWEST_HIDDEN]


def _hidden(study: Study, folds: int, set_exercise: _Setter) -> list[OpenLesson]:
    most = _most_queries(study.snapshot) // 2
    return [
        lesson
        for exercise in _folds(study, folds, set_exercise)
        for lesson in exercise.lessons(exercise.gaining(most))
    ]


def _folds(study: Study, folds: int, set_exercise: _Setter) -> Iterator[Exercise]:
    """Each fold is hidden in turn, and its links are sought from all the rest."""
    with study.progress(study.job("Studying the graph with some links hidden"), folds) as advance:
        for fold in islice(hiding.folds(study), folds):
            yield set_exercise(*fold)
            advance(1)


def _most_queries(snapshot: Snapshot) -> int:
    return int(np.clip(_LINKS_A_SNAPSHOT / (1 + len(snapshot.neighbours)), 150, MOST_QUERIES))
