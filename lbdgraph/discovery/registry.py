"""Every scorer, by the name that `--scorer` takes."""

from lbdgraph.discovery.default import DefaultScorer
from lbdgraph.discovery.formulas import LinkScorer, TopologyScorer
from lbdgraph.discovery.neural import Cd2Scorer, LinkClassifier, Od2Scorer
from lbdgraph.discovery.scorer import Scorer
from lbdgraph.discovery.similarity import LineScorer, PsiScorer
from lbdgraph.discovery.study import Study
from lbdgraph.errors import one_of
from lbdgraph.options import Method
from lbdgraph.scorers.metrics import METRICS
from lbdgraph.scorers.topology import TOPOLOGY

SCORERS: dict[str, type[Scorer]] = {
    "default": DefaultScorer,
    **dict.fromkeys(METRICS, LinkScorer),
    **dict.fromkeys(TOPOLOGY, TopologyScorer),
    "line": LineScorer,
    "psi": PsiScorer,
    "cd-1": LinkClassifier,
    "cd-2": Cd2Scorer,
    "od-1": LinkClassifier,
    "od-2": Od2Scorer,
}


def make_scorer(study: Study, name: str, method: Method | None = None) -> Scorer:
    name = one_of(SCORERS, name, "scorer")
    return SCORERS[name](study, name, method or Method())
