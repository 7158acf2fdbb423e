"""Link metrics: how strongly the literature ties two concepts."""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Indices, Offsets, Scores
from lbdgraph.kernels import kernel
from lbdgraph.snapshot.evidence import last_year
from lbdgraph.snapshot.snapshot import Snapshot

METRICS = ("count", "doc-count", "jaccard", "scp", "npmi", "chi2", "t-test", "llr")
_COUNT, _DOC_COUNT, _JACCARD, _SCP, _NPMI, _CHI2, _T_TEST, _LLR = range(len(METRICS))


@dataclass(frozen=True, eq=False)
class LinkWeights:
    values: Scores  # (2 * links,) in step with the snapshot's neighbours


def link_weights(snapshot: Snapshot, metric: str) -> LinkWeights:
    together = snapshot.documents if metric == "doc-count" else snapshot.together
    arrays = snapshot.offsets, snapshot.neighbours, together, snapshot.occurrences
    return LinkWeights(_weigh(METRICS.index(metric), *arrays, float(snapshot.contexts)))


def with_ready_made(
    weights: LinkWeights, snapshot: Snapshot, given: pa.Table, metric: str
) -> LinkWeights:
    """Replace the weights of the links that came with their own, one for each year."""
    given = given.filter(pc.equal(given["metric"], metric)).combine_chunks()
    if not len(given):
        return weights
    ones, others = (snapshot.positions(given[end].to_numpy()) for end in ("one", "other"))
    series = given["by_year"].chunk(0)
    offsets, age = (
        series.offsets.to_numpy(),
        last_year(snapshot.as_of) - given["year"].to_numpy().astype(int),
    )
    found = series.values.to_numpy()[offsets[:-1] + age.clip(0, np.diff(offsets) - 1)]
    values = np.append(weights.values, 0)  # the last takes those that are no link yet
    for slots in (snapshot.find(ones, others), snapshot.find(others, ones)):
        values[slots[age >= 0]] = found[age >= 0]
    return LinkWeights(values[:-1])


@kernel
def _weigh(
    metric: int,
    offsets: Offsets,
    neighbours: Indices,
    together: Indices,
    occurrences: Indices,
    n: float,
) -> Scores:
    weights = np.empty(len(neighbours))
    for concept in range(len(occurrences)):
        for slot in range(offsets[concept], offsets[concept + 1]):
            a, b = float(occurrences[concept]), float(occurrences[neighbours[slot]])
            # In one order, so that rounding cannot make a link weigh more one way than the other.
            weights[slot] = _weight(metric, float(together[slot]), min(a, b), max(a, b), n)
    return weights


@kernel
def _weight(metric: int, ab: float, a: float, b: float, n: float) -> float:
    """`ab` is 0 for concepts that share a document but no sentence."""
    if metric == _JACCARD:
        return ab / (a + b - ab)
    if metric == _SCP:
        return ab * ab / (a * b)
    if metric == _NPMI:
        return (
            1.0 if ab == n else -1.0 if ab == 0 else math.log(n * ab / (a * b)) / -math.log(ab / n)
        )
    if metric == _CHI2:
        return 0.0 if b == n else n * (n * ab - a * b) ** 2 / (a * b * (n - a) * (n - b))
    if metric == _T_TEST:
        return (ab - a * b / n) / math.sqrt(max(ab, 1.0))
    if metric == _LLR:
        if b == n:  # what is in every context tells nothing, and a cell would be expected empty
            return 0.0
        g = 0.0
        for seen, row, column in (
            (ab, a, b),
            (a - ab, a, n - b),
            (b - ab, n - a, b),
            (n - a - b + ab, n - a, n - b),
        ):
            if seen > 0:
                g += seen * math.log(seen * n / (row * column))
        return 2 * g
    return ab
