"""The neural paper's rankers, as scorers."""

from abc import abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from lbdgraph.arrays import Indices, Scores, Vectors
from lbdgraph.discovery.formulas import LinkScorer, jaccard
from lbdgraph.discovery.scorer import Scored, Scorer
from lbdgraph.discovery.study import Study
from lbdgraph.line.training import PAPER
from lbdgraph.options import Method
from lbdgraph.rankers import classifier, examples, od2
from lbdgraph.rankers.network import Network
from lbdgraph.rankers.training import Trainer
from lbdgraph.scorers.metrics import LinkWeights
from lbdgraph.scorers.two_steps import paths_between, paths_from

Trained = dict[str, Vectors]


class NeuralScorer(Scorer):
    """It scores by Jaccard where a graph has nothing for it to learn from."""

    trained = True
    family: str  # scorers of one family share their training
    network = "mlp"

    def __init__(self, study: Study, name: str, method: Method) -> None:
        if method.preset == "paper":
            line = replace(PAPER, seed=study.settings.line.seed)
            study = replace(study, settings=replace(study.settings, line=line))
        asked, study = study, study.base  # it is trained without filters, and scores with them
        Scorer.__init__(self, study, name, method)
        self._vectors = self.inputs()
        schedule = study.settings.ranker.schedule(method.preset, self.network)
        development = study.development if method.preset == "paper" else None
        self._key = study.key(
            self.family,
            method.combine_nodes,
            method.imitate,
            schedule,
            study.embedding.digest,
            development and development.key,
        )

        def judge(weights: Trained) -> float:
            assert development
            trial = copy(self)
            trial.use(weights, lambda make: make())
            return development.merit(trial)

        def build() -> Network:
            with study.progress(study.job(f"Training {name.upper()}"), schedule.epochs) as advance:
                trainer = Trainer(schedule, method.device, advance, judge if development else None)
                weights = self.train(trainer, np.random.default_rng(schedule.seed))
            return Network(weights, study.embedding.digest, study.graph_version)

        network = study.cache.get(Network, self._key, build)
        Scorer.__init__(self, asked, name, method)
        self.use(
            network.weights, lambda make: study.cache.get(LinkWeights, asked.key(self._key), make)
        )

    def inputs(self) -> Vectors:
        return self.study.line

    @abstractmethod
    def train(self, trainer: Trainer, random: Generator) -> Trained: ...

    def use(
        self, weights: Trained, kept: Callable[[Callable[[], LinkWeights]], LinkWeights]
    ) -> None:
        self._trained = weights

    @property
    def label(self) -> str:
        return f"{self.name}, {self.method.combine_nodes}"

    @property
    def notes(self) -> list[str]:
        return (
            []
            if self._trained
            else [f"This graph has nothing for {self.name} to learn from, so Jaccard stands in."]
        )

    def _classify(self, positive: Indices, negative: Indices, trainer: Trainer) -> Trained:
        if not len(negative):
            return {}
        return classifier.train(
            self._vectors, positive, negative, self.method.combine_nodes, trainer
        )


class LinkClassifier(NeuralScorer, LinkScorer):
    """CD-1 and OD-1: the network stands in for a link metric."""

    family = "link"

    def train(self, trainer: Trainer, random: Generator) -> Trained:
        return self._classify(
            *examples.links_and_others(self.snapshot, trainer.schedule.examples // 2, random),
            trainer,
        )

    def use(
        self, weights: Trained, kept: Callable[[Callable[[], LinkWeights]], LinkWeights]
    ) -> None:
        def make() -> LinkWeights:
            links = np.stack([self.snapshot.owners, self.snapshot.neighbours], axis=1)
            one_way = classifier.score(weights, self._vectors, links, self.method.combine_nodes)
            return LinkWeights((one_way + one_way[self.snapshot.reverse]) / 2)

        super().use(weights, kept)
        self.weights = kept(make).values if weights else self.study.weights("jaccard")

    @property
    def label(self) -> str:
        return f"{super().label}, {self.method.aggregate}, {self.method.accumulate}"


class Cd2Scorer(NeuralScorer):
    family = "cd-2"
    modes = ("closed",)

    def train(self, trainer: Trainer, random: Generator) -> Trained:
        return self._classify(
            *examples.closed_and_open_paths(self.snapshot, trainer.schedule.examples // 2, random),
            trainer,
        )

    def paths(self, source: int, intermediates: Indices, target: int) -> Scored:
        if not self._trained:
            return jaccard(self.study).paths(source, intermediates, target)
        paths = np.stack(np.broadcast_arrays(source, intermediates, target), axis=1)
        scores = classifier.score(self._trained, self._vectors, paths, self.method.combine_nodes)
        return Scored(scores, {"ranker": scores})


class Od2Scorer(NeuralScorer):
    family, network = "od-2", "cnn"
    modes = ("open",)

    def inputs(self) -> Vectors:
        vectors = self.study.line
        return (
            vectors
            if self.method.preset == "paper"
            else od2.with_degrees(vectors, self.snapshot.degrees)
        )

    def train(self, trainer: Trainer, random: Generator) -> Trained:
        snapshot, count = self.snapshot, trainer.schedule.examples
        if self.method.imitate == "link-jaccard" or self.method.preset == "paper":
            pairs = random.permutation(
                np.vstack(examples.closed_and_open_paths(snapshot, count // 2, random))
            )[:, [0, 2]]
        else:
            pairs = examples.near_pairs(snapshot, count, random)
        if not len(pairs):
            return {}
        paths, offsets = paths_between(snapshot, pairs)
        return od2.train(
            self._vectors,
            paths,
            offsets,
            100 * self._ratings(pairs, np.diff(offsets)),
            self.method.combine_nodes,
            self.method.preset != "paper",
            trainer,
        )

    def _ratings(self, pairs: Indices, shared: np.ndarray) -> Scores:
        if self.method.imitate == "link-jaccard":
            return np.append(self.study.weights("jaccard"), 0)[self.snapshot.find(*pairs.T)]
        return shared / (self.snapshot.degrees[pairs].sum(axis=1) - shared)

    def targets(self, source: int, candidates: Indices) -> Scored:
        if not self._trained:
            return jaccard(self.study).targets(source, candidates)
        found = paths_from(self.snapshot, source, candidates)
        paths = found.concepts(self.snapshot, source)
        return Scored(
            od2.score(self._trained, self._vectors, paths, found.counts, self.method.combine_nodes)
        )

    def path_scorer(self) -> Scorer:
        return jaccard(self.study, self.method.hops)
