"""From what `discover` was asked to its answer."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lbdgraph import lists
from lbdgraph.arrays import NONE, Indices, threaded
from lbdgraph.discovery import answers, names
from lbdgraph.discovery.analogy import ExactAnalogy, PsiAnalogy
from lbdgraph.discovery.cues import relation_of
from lbdgraph.discovery.hierarchy import Hierarchy
from lbdgraph.discovery.patterns import PatternScorer
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.search import Wanted
from lbdgraph.discovery.steering import known, steer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, at_least
from lbdgraph.options import (
    Analogy,
    Cues,
    Keeping,
    Method,
    Names,
    Novelty,
    Scope,
    Sources,
    Steering,
    chosen,
    given,
    listed,
    split,
)
from lbdgraph.results import Discovery, Rows
from lbdgraph.store import Store


@dataclass(frozen=True)
class Question:
    source: tuple[str, ...]  # several stand as one
    target: str | None
    top: int
    paths: int
    scorer: str
    scope: Scope
    sources: Sources
    steering: Steering
    novelty: Novelty
    method: Method
    cues: Cues
    analogy: Analogy
    keeping: Keeping

    @classmethod
    def of(
        cls,
        source: Names | None,
        target: str | None,
        top: int,
        paths: int,
        scorer: str,
        options: Mapping[str, Any],
    ) -> Question:
        at_least(0, top=top, paths=paths)
        scope, sources, *others = split(
            options, Scope, Sources, Steering, Novelty, Method, Cues, Analogy, Keeping
        )
        if bool(listed(source) + sources.also) == (sources.sources is not None):
            raise LbdgraphError(
                "Name a source, or give --sources FILE for many questions: not both."
            )
        return cls(
            listed(source) + sources.also,
            target,
            top,
            paths,
            scorer.lower(),
            scope,
            sources,
            *others,
        )

    @property
    def settings(self) -> dict[str, Any]:
        """What was asked, without the options that were left at their defaults."""
        groups = self.scope, self.sources, self.steering, self.novelty, self.method, self.cues
        options = chosen(*groups, self.analogy)
        # A file goes by its name alone, since a report is sent to others.
        plain = {k: Path(v).name if isinstance(v, os.PathLike) else v for k, v in options.items()}
        return (
            {k: v for k, v in {"source": self.source, "target": self.target}.items() if v}
            | {"scorer": self.scorer}
            | plain
        )

    @property
    def drops_generic(self) -> bool:
        """Formulas and the paper's hypervectors stay as they were published."""
        is_default = self.scorer == "default" and not (self.analogy.space or self.analogy.combine)
        return (self.steering.generic or ("drop" if is_default else "keep")) == "drop"


def ask(store: Store | None, study: Study, question: Question) -> Rows[Discovery]:
    groups, notes = _sources(study, question)
    target = None if question.target is None else answers.locate(study, question.target)
    steered, concepts = steer(study, question.steering, question.drops_generic)
    if question.drops_generic and (generic := int(study.generic.sum())):
        notes.append(f"Generic concepts left out: {generic:,}. `--generic keep` keeps them.")
    novelty, hierarchy = question.novelty, Hierarchy(study)
    wanted = Wanted(
        concepts, question.top, question.paths, novelty.include_known, question.analogy.threshold
    )
    # Last, so that a slip does not wait for training.
    scorer = _scorer(steered, question, np.array([group[0] for group in groups], np.int32))

    def answer(group: list[int]) -> Rows[Discovery]:
        narrower = np.concatenate([hierarchy.narrower(one) for one in group])
        sources = list(dict.fromkeys([*group, *narrower.tolist() * question.sources.narrower]))
        if target is not None:
            return answers.intermediates(store, scorer, sources, target, wanted)
        no_news = {
            "known": np.concatenate([known(scorer, novelty, one) for one in sources]),
            "broader": np.concatenate([hierarchy.broader(one) for one in group]),
            "narrower": narrower,
        }
        return answers.targets(store, scorer, sources, wanted, no_news)

    if question.source:
        rows = answer(groups[0])
    else:
        rows = Rows(notes=[f"Sources answered: {len(groups):,}.", *scorer.notes])
        with study.progress("Answering", len(groups)) as advance, threadpool_limits(1):
            for some in threaded(answer, groups):
                rows += some
                advance(1)
    rows.notes += [*notes, *answers.left_out(study)]
    return rows


def _sources(study: Study, question: Question) -> tuple[list[list[int]], list[str]]:
    """The concepts of each question."""
    entries = lists.entries(question.sources.sources, lists.CONCEPTS)
    if entries is None:
        return [[answers.locate(study, text) for text in question.source]], []
    if question.target is not None:
        raise LbdgraphError(
            "--sources asks open questions. To limit their answers, give --targets."
        )
    positions = study.snapshot.positions(names.resolve_all(study.evidence, entries)).tolist()
    absent = [entry.cells["concept"] for entry, at in zip(entries, positions) if at == NONE]
    if len(absent) == len(entries):
        raise LbdgraphError("None of those sources has evidence that counts.")
    notes = [f"Sources with no evidence: {', '.join(absent)}."] if absent else []
    return [[at] for at in dict.fromkeys(positions) if at != NONE], notes


def _scorer(study: Study, question: Question, sources: Indices) -> Scorer:
    cues, analogy, method = question.cues, question.analogy, question.method
    asked = set(given(cues, analogy))
    if not asked:
        return make_scorer(study, question.scorer, method)
    if question.scorer != "default":
        raise LbdgraphError(
            f"--scorer does not go with {min(asked)}. For hypervectors, give --space."
        )
    if analogy.pattern is not None:
        for other in sorted(asked - {"--pattern", "--source-is"}):
            raise LbdgraphError(
                f"--pattern does not go with {other}: it says itself what to follow."
            )
        return PatternScorer(study, analogy.pattern, int(sources[0]), cues.source_is)
    if cues.relation is None and cues.cues is None:
        if analogy.like is None or "TREATS" not in study.base.predications.predicates:
            raise LbdgraphError(f"{min(asked)} needs a --relation, such as TREATS, or --cues.")
        cues = replace(cues, relation="TREATS")
    example = None if analogy.like is None else answers.locate(study, analogy.like)
    relation = relation_of(study.base, cues, sources if example is None else np.array([example]))
    if example is not None:
        relation = relation.like(example)
        if not len(relation.cues):
            raise LbdgraphError(
                f'"{analogy.like}" has no known {relation.predicate or "cue"} pair to learn from.'
            )
    if analogy.space or analogy.combine:
        return PsiAnalogy(
            study,
            relation,
            analogy.space or "binary",
            analogy.combine or "sub",
            example is not None,
        )
    return ExactAnalogy(study, relation, method.hops or 3)
