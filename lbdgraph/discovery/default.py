"""The default order, by a ranker that has learnt from the graph's own past."""

import numpy as np
from threadpoolctl import ThreadpoolController

from lbdgraph.arrays import NONE, Indices, Offsets, Scores, threaded
from lbdgraph.discovery import past
from lbdgraph.discovery.exercise import inputs_of
from lbdgraph.discovery.formulas import jaccard
from lbdgraph.discovery.past import Ranker
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.similarity import LineScorer, PsiScorer
from lbdgraph.discovery.study import Study
from lbdgraph.options import Method
from lbdgraph.rankers import attention
from lbdgraph.rankers.inputs import NAMES, SIMPLE
from lbdgraph.rankers.traits import CHANNELS

_AT_ONCE = 4096  # candidates, whose inputs then stay in the processor's cache
_WORTH_THREADS = 6  # such blocks; with fewer, threads slow a run over many sources
_VECTORS = ("line", "psi")
_UNTAUGHT = ("counted walks of 2", "degree")  # their product ranks where nothing could be learnt


class DefaultScorer(Scorer):
    trained = True

    def __init__(self, study: Study, name: str, method: Method) -> None:
        super().__init__(study, name, method)
        base = study.base
        key = base.key(
            base.embedding.digest,
            base.settings.line,
            base.settings.psi["binary"],
            base.settings.ranker.seed,
        )
        self.ranker = base.cache.get(Ranker, key, lambda: past.learn(base, method.device))
        self._inputs = inputs_of(study, self.ranker.types, self.ranker.roles)
        self._libraries = ThreadpoolController()
        self._signals = {
            "paths": jaccard(study),
            "line": LineScorer(study, "line", method),
            "psi": PsiScorer(base, "psi", method),
        }

    @property
    def notes(self) -> list[str]:
        ranker, (own, rival) = self.ranker, self.ranker.maps
        if not ranker.weights:
            return [
                "This graph is too small to learn from, "
                "so the order is by two-step walks times degree."
            ]
        if ranker.years:
            taught = f"the links that formed after {ranker.years[0]}"
            tested = f"those of {ranker.years[-2] + 1}" + f" to {ranker.years[-1]}" * (
                ranker.years[-1] > ranker.years[-2] + 1
            )
        else:
            taught, tested = "hidden links, for want of enough years", "others"
        if not ranker.is_used:
            verdict = " So the order is by that input."
        elif own < rival:
            verdict = " That gap could be chance, so the ranker stays."
        else:
            verdict = ""
        return [
            f"The ranker learnt from {taught}. Tested on {tested}, its MAP was {own:.1f}, "
            f"and that of its best input ({ranker.rival}) {rival:.1f}.{verdict}"
        ]

    def targets(self, source: int, candidates: Indices) -> Scored:
        inputs, ranker = self._inputs, self.ranker
        simple = inputs.simple(source, candidates)
        signals = {"paths": simple[:, SIMPLE.index("jaccard, min, sum")].astype(np.float64)}
        if not ranker.is_used:
            signals |= {n: self._signals[n].targets(source, candidates).scores for n in _VECTORS}
            chosen = [ranker.rival] if ranker.weights else _UNTAUGHT
            columns = [SIMPLE.index(name) for name in chosen]
            return Scored(simple[:, columns].prod(axis=1, dtype=np.float64), signals)
        # Linked candidates set no scale, so asking for them changes no other's score.
        new = ~np.isin(candidates, self.snapshot.neighbours_of(source))
        new |= not new.any()
        best, strongest = simple[new].max(axis=0), inputs.strongest(source, candidates)

        def judged(first: int) -> Scores:
            rows = slice(first, first + _AT_ONCE)
            told = inputs.candidates(
                source, candidates[rows], simple[rows], best, strongest[:, rows]
            )
            likeness = [told.numbers[:, NAMES.index(name)] for name in _VECTORS]
            return np.array([attention.anchored(ranker.weights, told), *likeness], np.float64)

        firsts = range(0, len(candidates), _AT_ONCE)
        with self._libraries.limit(limits=1, user_api="blas"):  # its threads would wait on ours
            blocks = list((threaded if len(firsts) >= _WORTH_THREADS else map)(judged, firsts))
        scores, *likeness = np.hstack(blocks)
        signals |= zip(_VECTORS, likeness)
        return Scored(scores - np.logaddexp.reduce(scores[new]) + inputs.pace(source), signals)

    def pooled(self, one: Scores, other: Scores) -> Scores:
        return np.logaddexp(one, other) if self.ranker.is_used else one + other

    def back_tested(self, scores: Scores) -> Scores | None:
        if not self.ranker.levels:
            return None
        return np.exp(
            np.interp(scores, self.ranker.levels, np.log(np.add(self.ranker.shares, 1e-9)))
        )

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        """Each path's share of the ranker's attention."""
        signals = {
            name: one.paths(source, intermediates, target).scores
            for name, one in self._signals.items()
        }
        if not self.ranker.weights or not len(intermediates):
            return Scored(signals["paths"], signals)
        told = self._inputs.between(source, intermediates, target)
        logits = attention.path_outputs(self.ranker.weights, told)[:, 0].astype(np.float64)
        shares = np.exp(logits - np.logaddexp.reduce(logits))
        return Scored(shares, signals | {"ranker": shares})

    def long_paths(self, slots: Offsets) -> Scores:
        """The weight of a walk along each, which every hub on the way damps."""
        weights = self._inputs.traits.channels[slots, list(CHANNELS).index("llr")]
        return np.where(slots == NONE, 1, weights).prod(axis=1, dtype=np.float64)
