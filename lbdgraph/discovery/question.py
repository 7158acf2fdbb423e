"""From what `discover` was asked to the scorer that answers it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lbdgraph.discovery import answers
from lbdgraph.discovery.analogy import ExactAnalogy, PsiAnalogy
from lbdgraph.discovery.cues import relation_of
from lbdgraph.discovery.patterns import PatternScorer
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.search import Wanted
from lbdgraph.discovery.study import Study
from lbdgraph.errors import LbdgraphError, at_least
from lbdgraph.options import Analogy, Cues, Method, Scope, Steering, given, split
from lbdgraph.results import Discovery, Rows
from lbdgraph.store import Store


@dataclass(frozen=True)
class Question:
    source: str
    target: str | None
    top: int
    paths: int
    scorer: str
    scope: Scope
    steering: Steering
    method: Method
    cues: Cues
    analogy: Analogy

    @classmethod
    def of(
        cls,
        source: str,
        target: str | None,
        top: int,
        paths: int,
        scorer: str,
        options: Mapping[str, Any],
    ) -> "Question":
        at_least(0, top=top, paths=paths)
        return cls(
            source,
            target,
            top,
            paths,
            scorer,
            *split(options, Scope, Steering, Method, Cues, Analogy),
        )


def ask(store: Store | None, study: Study, question: Question) -> Rows[Discovery]:
    source = answers.locate(study, question.source)
    target = None if question.target is None else answers.locate(study, question.target)
    steering = question.steering
    wanted = Wanted(
        study.of_types(steering.type),
        question.top,
        steering.include_known,
        question.analogy.threshold,
    )
    scorer = _scorer(study, question, source)  # last, so that a slip does not wait for training
    if target is None:
        return answers.targets(store, scorer, source, wanted, question.paths)
    return answers.intermediates(store, scorer, source, target, wanted)


def _scorer(study: Study, question: Question, source: int) -> Scorer:
    cues, analogy = question.cues, question.analogy
    asked = set(given(cues, analogy))
    if not asked:
        return make_scorer(study, question.scorer, question.method)
    if question.scorer.lower() != "default":
        raise LbdgraphError(
            f"--scorer does not go with {min(asked)}. For hypervectors, give --space."
        )
    if analogy.pattern is not None:
        for other in sorted(asked - {"--pattern", "--source-is"}):
            raise LbdgraphError(
                f"--pattern does not go with {other}: it says itself what to follow."
            )
        return PatternScorer(study, analogy.pattern, source, cues.source_is)
    if cues.relation is None and cues.cues is None:
        if analogy.like is None or "TREATS" not in study.predications.predicates:
            raise LbdgraphError(f"{min(asked)} needs a --relation, such as TREATS, or --cues.")
        cues = replace(cues, relation="TREATS")
    example = None if analogy.like is None else answers.locate(study, analogy.like)
    relation = relation_of(study, cues, np.array([source if example is None else example]))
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
    return ExactAnalogy(study, relation)
