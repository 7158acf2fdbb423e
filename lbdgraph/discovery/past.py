"""Teach the default ranker from a graph's own past, and test it there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

import numpy as np

from lbdgraph.arrays import Indices, Vectors, threaded
from lbdgraph.cache import Cache
from lbdgraph.discovery.study import Study
from lbdgraph.rankers import attention, listwise
from lbdgraph.rankers.inputs import SIMPLE, Inputs
from lbdgraph.rankers.lessons import ClosedLesson, OpenLesson, closed_lesson, open_lesson
from lbdgraph.rankers.settings import Schedule
from lbdgraph.rankers.training import Trainer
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
_BINS = 24


@dataclass(frozen=True, eq=False)
class Ranker:
    weights: dict[str, Vectors]  # none if the graph had too little to teach
    types: list[str]  # the rows of its tables; the last is for any other
    roles: list[str]
    embedding: str
    graph_version: str
    years: list[int]  # of the snapshots that it learnt from, then the last; none if it hid links
    rival: str = "jaccard, min, sum"  # its best single input
    maps: tuple[float, float] = (0, 0)  # its own and the rival's, on the last snapshot
    # Scores, and the share of the back-test's pairs around each that became links.
    levels: tuple[float, ...] = ()
    shares: tuple[float, ...] = ()

    @property
    def is_used(self) -> bool:
        return bool(self.weights) and self.maps[0] >= self.maps[1]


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
        numbered(_roles(snapshot), roles),
    )


def _roles(snapshot: Snapshot) -> list[str]:
    return Predications.of(snapshot).roles if snapshot.predicates else []


def learn(study: Study, device: str) -> Ranker:
    types, roles = study.first_types[0], _roles(study.snapshot)
    untaught = Ranker({}, types, roles, study.embedding.digest, study.graph_version, [])
    years = _years(study)
    periods = list(_periods(study, years, untaught))
    if len(periods) < 2:
        hidden, years = _with_random_years(study), []
        periods = list(_periods(hidden, [0, 1, 2], untaught))
    if len(periods) < 2:
        return untaught

    seed = study.settings.ranker.seed
    fixed = listwise.standardising([lesson for period in periods for lesson in period.lessons])
    if not years:
        fixed = attention.timeless(fixed)

    def trained(start: dict[str, Vectors], some: list[_Period]) -> dict[str, Vectors]:
        lessons, closed = (
            [one for p in some for one in p.lessons],
            [one for p in some for one in p.closed],
        )
        epochs = min(max(2, 6000 // len(lessons)), 10)
        with study.progress(study.job("Training the ranker"), epochs) as advance:
            trainer = Trainer(
                Schedule(len(lessons), epochs, 32, 3e-3, judged_every=epochs, seed=seed),
                device,
                advance,
                lambda _: 0,
            )
            return listwise.train(start, fixed, lessons, closed, trainer)

    # It is judged on the last snapshot before it learns from that too.
    checked = trained(
        attention.start(len(roles) + 1, len(types) + 1, np.random.default_rng(seed)), periods[:-1]
    )
    last = periods[-1]
    rivals = np.array(
        [np.mean([one.precision(one.simple.T) for one in p.lessons[:500]], axis=0) for p in periods]
    )
    rival = int(np.argmax((rivals / rivals.max(axis=1, keepdims=True)).mean(axis=0)))
    maps = np.mean(
        [
            one.precision(
                np.stack(
                    [attention.anchored(checked | fixed, one.candidates), one.simple[:, rival]]
                )
            )
            for one in last.lessons
        ],
        axis=0,
    )
    ranker = replace(
        untaught,
        weights=trained(checked, periods) | fixed,
        years=[period.year for period in periods] + years[-1:] if years else [],
        rival=SIMPLE[rival],
        maps=(100 * float(maps[0]), 100 * float(maps[1])),
    )
    return _calibrated(ranker, checked | fixed, last) if years else ranker


@dataclass(frozen=True, eq=False)
class _Period:
    """A snapshot, and what it gained by the next one."""

    year: int
    lessons: list[OpenLesson]
    closed: list[ClosedLesson]
    anyone: list[tuple[OpenLesson, float]]  # sources at random, gaining or not, each with its pace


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
    return replace(study, evidence=replace(study.evidence, years=years), cache=Cache())


def _periods(study: Study, years: list[int], ranker: Ranker) -> Iterator[_Period]:
    studies = (
        replace(study.at(year), cache=Cache(), passable=None).without_generic() for year in years
    )
    for earlier, later in pairwise(studies):
        assert earlier.as_of is not None
        future, seed = Future.between(earlier.snapshot, later.snapshot), study.settings.ranker.seed
        most = int(
            np.clip(_LINKS_A_SNAPSHOT / (1 + len(earlier.snapshot.neighbours)), 150, MOST_QUERIES)
        )
        queries = list(islice(future.queries(seed), most))
        if len(queries) < FEWEST_QUERIES:
            continue
        inputs = inputs_of(earlier, ranker.types, ranker.roles)
        linked = np.random.default_rng(seed).permutation(np.flatnonzero(earlier.snapshot.degrees))
        anyone = [
            future.query(source) for source in linked[: most * (later.as_of == years[-1])].tolist()
        ]
        anyone = [query for query in anyone if len(query.candidates)]
        with study.progress(earlier.job("Studying the graph"), None):
            lessons = list(threaded(partial(open_lesson, inputs), queries + anyone))
            closed = [
                closed_lesson(inputs, query)
                for query in islice(future.closed_queries(study.evidence, seed), most)
            ]
        paces = [(one, inputs.pace(one.source)) for one in lessons[len(queries) :]]
        yield _Period(
            earlier.as_of, [one for one in lessons[: len(queries)] if one.gold.any()], closed, paces
        )


def _calibrated(ranker: Ranker, weights: dict[str, Vectors], period: _Period) -> Ranker:
    from scipy.optimize import isotonic_regression

    def scored(lesson: OpenLesson, pace: float) -> np.ndarray:
        if not ranker.is_used:
            return lesson.simple[:, SIMPLE.index(ranker.rival)]
        scores = attention.anchored(weights, lesson.candidates)
        return scores - np.logaddexp.reduce(scores + np.log(lesson.stands_for)) + pace

    if not period.anyone:
        return ranker
    scores = np.concatenate([scored(*one) for one in period.anyone]).astype(np.float64)
    pairs = np.concatenate([one.stands_for for one, _ in period.anyone]).astype(np.float64)
    links = pairs * np.concatenate([one.gold for one, _ in period.anyone])
    if not links.any():
        return ranker
    # Each bin holds as many links as the next, and at least some 30.
    bins = min(_BINS, int(np.count_nonzero(links)) // 30 + 1)
    numbers = np.searchsorted(np.quantile(scores[links > 0], np.arange(1, bins) / bins), scores)
    sizes = np.bincount(numbers, pairs)
    levels, shares = (
        np.bincount(numbers, values)[sizes > 0] / sizes[sizes > 0]
        for values in (scores * pairs, links)
    )
    rising = isotonic_regression(shares, weights=sizes[sizes > 0]).x
    return replace(ranker, levels=tuple(levels.tolist()), shares=tuple(rising.tolist()))
