"""Fixed formulas that are added to the default ranker's score, or stand in for it."""

import numpy as np

from lbdgraph.arrays import Vectors
from lbdgraph.rankers.inputs import NAMES

# Each is a product of powers of inputs. This one steadies the network in a year unlike those that
# it has seen.
_STEADYING = {"llr, min, sum": 0.25, "counted walks of 3": 0.25}
# This one is what holds on most graphs: a link forms to what is much written about just now, is
# well linked, and has been named with the source or its associates in small papers.
_RULE_OF_THUMB = {
    "target: fresh documents within 3": 1,
    "degree": 0.5,
    "through documents, then a link": 0.5,
    "fresh close walks of 4": 0.25,
    "close shared documents": 0.25,
}
_FEW_QUERIES = 2000


def anchors(queries: float) -> Vectors:
    """(NAMES,) the fewer queries it learnt from, the more it leans on the rule of thumb."""
    lean = _FEW_QUERIES / max(queries, _FEW_QUERIES)
    each = [_STEADYING.get(name, 0) + lean * _RULE_OF_THUMB.get(name, 0) for name in NAMES]
    return np.array(each, np.float32)
