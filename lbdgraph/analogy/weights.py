"""Learn from the cues how much each pattern of predicates counts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from lbdgraph.analogy.kin import Kinship
from lbdgraph.analogy.walks import Pattern, Steps, pattern_of
from lbdgraph.arrays import NONE, Indices, Offsets, Scores, threaded

MOST_SOURCES, MOST_CUES, MOST_NEGATIVES = 200, 1000, 2000  # sampled, where there are more
MOST_PATTERNS = {2: 50, 3: 100}  # by length


@dataclass(frozen=True)
class AnalogySettings:
    """Chosen by cross-validation: see benchmarks/analogy_settings.py."""

    damping: float = 0.4
    power: float = 0.75  # of a pattern's summed paths, so that many weak ones count for less
    penalty: float = 0.3
    kinships: int = 12  # ways of being kin, at most
    kin_penalty: float = 0.1
    support: int = 3  # cues that must have a pattern


@dataclass(frozen=True, eq=False)
class PatternWeights:
    """The weightiest first."""

    roles: Indices  # (patterns, 3)
    weights: Scores  # of each one's summed paths, raised to the power
    shares: Scores  # the weights as they would be if all patterns were on one scale
    counts: Offsets  # the cues that have each
    cues: int  # those counted
    kin_weights: Scores  # of each way of the pool's kinship; scores come out in SDs

    @property
    def patterns(self) -> list[Pattern]:
        return [pattern_of(row) for row in self.roles]


def learn(
    steps: Steps, cues: Indices, kinship: Kinship, settings: AnalogySettings, hops: int = 3
) -> PatternWeights:
    """Weights under which each cue's target outranks the rest of the pool, which holds it."""
    random, pool = np.random.default_rng(0), kinship.pool
    sources = random.permutation(np.unique(cues[:, 0]))[:MOST_SOURCES].tolist()
    counted = random.permutation(cues[np.isin(cues[:, 0], sources)])[:MOST_CUES]
    roles, counts = _common_patterns(steps, counted, settings.support, hops)
    if not len(roles):
        nothing = np.zeros(0)
        return PatternWeights(
            roles, nothing, nothing, counts, len(counted), np.zeros(len(kinship.ways))
        )

    def fitted(features: Callable[[int], Scores], penalty: float) -> tuple[Scores, Scores]:
        """Each feature's weight, as it is and on a common scale. Scores come out in SDs."""

        def ranking(source: int) -> tuple[Scores, Scores, int]:
            is_gold = np.isin(pool, cues[cues[:, 0] == source, 1])
            gold, rest = np.flatnonzero(is_gold), np.flatnonzero(~is_gold)
            sample = np.random.default_rng(source).permutation(rest)[:MOST_NEGATIVES]
            stands_for = np.repeat([1, len(rest) / max(len(sample), 1)], [len(gold), len(sample)])
            return features(source)[:, np.concatenate([gold, sample])], stands_for, len(gold)

        rankings = list(threaded(ranking, sources))
        seen = np.hstack([x for x, _, _ in rankings])
        spread = np.where(seen.std(axis=1) > 0, seen.std(axis=1), 1)
        shares = _fit([(x / spread[:, None], n, gold) for x, n, gold in rankings], penalty)
        return shares / spread / ((shares / spread @ seen).std() or 1), shares

    def paths(source: int, some: Indices) -> Scores:
        return steps.sums(source, list(map(pattern_of, some)), pool) ** settings.power

    weights, shares = fitted(lambda source: paths(source, roles), settings.penalty)
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares > 0)]

    def with_kin(source: int) -> Scores:
        own = weights[order] @ paths(source, roles[order])
        return np.vstack([own, kinship.lent(steps, source, own)])

    blend, _ = fitted(with_kin, settings.kin_penalty)
    if not blend[0]:  # a candidate's own paths always count
        blend = np.eye(len(blend))[0]
    return PatternWeights(
        roles[order],
        blend[0] * weights[order],
        shares[order] / shares.sum(),
        counts[order],
        len(counted),
        blend[1:] / blend[0],
    )


def _common_patterns(
    steps: Steps, cues: Indices, support: int, hops: int
) -> tuple[Indices, Offsets]:
    shape = (len(steps.inverse) + 1,) * 3

    def patterns(cue: list[int]) -> list[int]:
        roles = steps.between(cue[0], cue[1])[1]
        return np.unique(np.ravel_multi_index(tuple(roles.T - NONE), shape)).tolist()

    tally = Counter(code for codes in threaded(patterns, cues.tolist()) for code in codes)
    codes, counts = np.array(tally.most_common(), np.int64).reshape(-1, 2).T
    roles = np.stack(np.unravel_index(codes, shape), axis=1).astype(np.int32) + NONE
    common = counts >= min(support, len(cues) / 3)
    lengths = (roles != NONE).sum(axis=1)
    common &= lengths <= hops
    kept = np.concatenate(
        [np.flatnonzero(common & (lengths == n))[:most] for n, most in MOST_PATTERNS.items()]
    )
    return roles[kept], counts[kept]


def _fit(rankings: list[tuple[Scores, Scores, int]], penalty: float) -> Scores:
    """A softmax over each source's candidates. No weight is negative: no path counts against.

    A ranking has the features of its gold and then of a sample of the rest, how many candidates
    each stands for, and the number of gold.
    """
    shares = np.sqrt([gold for _, _, gold in rankings])
    shares /= shares.sum()

    def loss(weights: Scores) -> tuple[float, Scores]:
        total, slope = penalty * float(weights @ weights), 2 * penalty * weights
        for share, (x, stands_for, gold) in zip(shares, rankings):
            scores = weights @ x
            odds = stands_for * np.exp(scores - scores.max())
            total += share * (np.log(odds.sum()) + scores.max() - scores[:gold].mean())
            slope += share * (x @ odds / odds.sum() - x[:, :gold].mean(axis=1))
        return total, slope

    start = np.zeros(len(rankings[0][0]))
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start)).x
