"""Teach the default ranker from a graph's own past, and test it there."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.optimize import isotonic_regression

from lbdgraph.arrays import Scores, Vectors
from lbdgraph.discovery.periods import Past, Period, past_of, unthinned
from lbdgraph.discovery.study import Study
from lbdgraph.rankers import attention, listwise
from lbdgraph.rankers.inputs import DATED, SIMPLE
from lbdgraph.rankers.lessons import OpenLesson
from lbdgraph.rankers.settings import Schedule
from lbdgraph.rankers.training import Trainer

_BINS = 24
_STANDARD_ERRORS = 3  # not two, since queries that gain from one paper rise and fall together


@dataclass(frozen=True, eq=False)
class Ranker:
    weights: dict[str, Vectors]  # none if the graph had too little to teach
    types: list[str]  # the rows of its tables; the last is for any other
    roles: list[str]
    embedding: str
    graph_version: str
    years: list[int]  # of the snapshots that it learnt from, then the last; none if it hid links
    rival: str = ""  # its best single input
    maps: tuple[float, float] = (0, 0)  # its own and the rival's, on the last snapshot
    margin: float = 0  # by which chance could part the two
    # Scores, and the share of the back-test's pairs around each that became links.
    levels: tuple[float, ...] = ()
    shares: tuple[float, ...] = ()

    @property
    def is_used(self) -> bool:
        return bool(self.weights) and self.maps[0] + self.margin >= self.maps[1]


def learn(study: Study, device: str) -> Ranker:
    return taught(study, past_of(study), device)


def taught(study: Study, past: Past, device: str, unseen: Collection[str] = ()) -> Ranker:
    """`unseen` names inputs that the network is to do without."""
    types, roles, periods, years = past.types, past.roles, past.periods, past.years
    untaught = Ranker({}, types, roles, study.embedding.digest, study.graph_version, [])
    if len(periods) < 2:
        return untaught

    unseen = {*unseen, *(() if years else DATED)}
    seed, rival = study.settings.ranker.seed, _best_input(periods, unseen)
    everything = [lesson for period in periods for lesson in period.lessons]
    fixed = attention.blind_to(unseen, listwise.standardising(everything))
    queries = unthinned(len(everything) + len(past.hidden_after), study.snapshot)
    fixed |= attention.anchors(rival, queries)

    def trained(
        start: dict[str, Vectors], some: list[Period], hidden: list[OpenLesson]
    ) -> dict[str, Vectors]:
        lessons, closed = (
            [one for p in some for one in p.lessons] + hidden,
            [one for p in some for one in p.closed],
        )
        fewest = 2 if hidden else 4  # screens are soon learnt by heart
        epochs = min(max(fewest, 6000 // len(lessons)), 10)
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
        attention.start(len(roles) + 1, len(types) + 1, np.random.default_rng(seed)),
        periods[:-1],
        past.hidden_before,
    )
    own, rivals = _precisions(checked | fixed, rival, periods[-1])
    ranker = replace(
        untaught,
        weights=trained(checked, periods, past.hidden_before + past.hidden_after) | fixed,
        years=years,
        rival=rival,
        maps=(float(own.mean()), float(rivals.mean())),
        margin=float(_STANDARD_ERRORS * np.std(own - rivals) / np.sqrt(len(own))),
    )
    return _calibrated(ranker, checked | fixed, periods[-1]) if years else ranker


def _best_input(periods: list[Period], unseen: Collection[str]) -> str:
    maps = np.array(
        [np.mean([one.precision(one.simple.T) for one in p.lessons[:500]], axis=0) for p in periods]
    )
    allowed = [name not in unseen for name in SIMPLE]
    return SIMPLE[np.argmax((maps / maps.max(axis=1, keepdims=True)).mean(axis=0) * allowed)]


def _precisions(weights: dict[str, Vectors], rival: str, period: Period) -> Scores:
    """(2, queries) average precision in percent: the ranker's, then its rival's."""

    def both(lesson: OpenLesson) -> Scores:
        own = attention.anchored(weights, lesson.candidates)
        return lesson.precision(np.stack([own, lesson.simple[:, SIMPLE.index(rival)]]))

    return 100 * np.transpose([both(lesson) for lesson in period.lessons])


def _calibrated(ranker: Ranker, weights: dict[str, Vectors], period: Period) -> Ranker:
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
