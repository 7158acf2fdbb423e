"""Kernels against plain statements of their formulas."""

import math
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, rankdata

from lbdgraph.discovery.registry import make_scorer
from lbdgraph.options import Method
from lbdgraph.scorers.measures import chance, measure
from lbdgraph.scorers.metrics import METRICS
from lbdgraph.scorers.ranking import ranks
from lbdgraph.scorers.topology import TOPOLOGY, two_hop_candidates

from support import (
    MENTIONS,
    contexts_by_hand,
    ids_of,
    literature,
    study_of,
    write_literature,
    write_table,
)


def metric_by_hand(metric, ab, a, b, n):
    table = [[ab, a - ab], [b - ab, n - a - b + ab]]
    return {
        "count": lambda: ab,
        "doc-count": lambda: ab,
        "jaccard": lambda: ab / (a + b - ab),
        "scp": lambda: ab**2 / (a * b),
        "npmi": lambda: math.log(n * ab / (a * b)) / -math.log(ab / n),
        "chi2": lambda: chi2_contingency(table, correction=False).statistic,
        "t-test": lambda: (ab - a * b / n) / math.sqrt(ab),
        "llr": lambda: chi2_contingency(table, False, "log-likelihood").statistic,
    }[metric]()


@pytest.fixture(scope="module", params=[(0, None), (1, 2005)])
def case(request, tmp_path_factory):
    seed, as_of = request.param
    folder, rows = tmp_path_factory.mktemp("case"), literature(seed)
    study = study_of(folder, *write_literature(folder, *rows), as_of=as_of)
    holding, linking = contexts_by_hand(*rows, as_of)
    ids = ids_of(study)
    assert ids == sorted(holding)
    near = [{j for j, b in enumerate(ids) if (a, b) in linking} for a in ids]
    return study, ids, holding, linking, near


def test_candidates_are_two_steps_away_and_not_linked(case):
    study, _, _, _, near = case
    for a, linked in enumerate(near):
        assert study.snapshot.neighbours_of(a).tolist() == sorted(linked)
        expected = {c for b in linked for c in near[b]} - linked - {a}
        assert two_hop_candidates(study.snapshot, a).tolist() == sorted(expected)


@pytest.mark.parametrize("metric", METRICS)
def test_every_baseline(case, metric):
    study, ids, holding, linking, near = case
    n = len(set().union(*holding.values()))
    weight = {
        (ids.index(a), ids.index(b)): metric_by_hand(
            metric, len(both), len(holding[a]), len(holding[b]), n
        )
        for (a, b), both in linking.items()
    }
    for aggregate, along in {"min": min, "avg": mean, "max": max}.items():
        for accumulate, over in {"sum": sum, "max": max}.items():
            scorer = make_scorer(study, metric, Method(aggregate, accumulate))
            for a in range(0, len(ids), 4):
                candidates = two_hop_candidates(study.snapshot, a)
                paths = [
                    [along([weight[a, b], weight[b, c]]) for b in sorted(near[a] & near[c])]
                    for c in candidates
                ]
                assert scorer.targets(a, candidates).scores == pytest.approx(
                    [over(p) for p in paths]
                )
                for c, expected in zip(candidates, paths):
                    assert scorer.paths(
                        a, study.snapshot.intermediates(a, c), c
                    ).scores == pytest.approx(expected)


@pytest.mark.parametrize("name", TOPOLOGY)
def test_topology(case, name):
    study, _, _, _, near = case
    formula = {
        "common-neighbours": lambda a, c: len(near[a] & near[c]),
        "adamic-adar": lambda a, c: sum(1 / math.log(len(near[b])) for b in near[a] & near[c]),
        "resource-allocation": lambda a, c: sum(1 / len(near[b]) for b in near[a] & near[c]),
        "neighbour-jaccard": lambda a, c: len(near[a] & near[c]) / len(near[a] | near[c]),
        "degree": lambda a, c: len(near[c]),
        "l3": lambda a, c: sum(
            (len(near[u]) * len(near[v])) ** -0.5 for u in near[a] for v in near[u] & near[c]
        ),
    }[name]
    for a in range(len(near)):
        candidates = two_hop_candidates(study.snapshot, a)
        assert make_scorer(study, name).targets(a, candidates).scores == pytest.approx(
            [formula(a, c) for c in candidates]
        )


def test_sentences_are_the_contexts_only_while_all_evidence_has_them(tmp_path):
    rows = [("a", 1, 2000, "One."), ("b", 1, 2000, "One."), ("a", 1, 2000, "Two."),
            ("b", 1, 2000, "Two."), ("c", 1, 2000, "Three."), ("a", 2, 2000, "One."),
            ("d", 3, 2001, None)]  # fmt: skip
    study = study_of(tmp_path, write_table(tmp_path / "m.tsv", MENTIONS + " sentence", rows))
    early, row = study.at(2000), study.snapshot.row(0)
    assert (early.snapshot.contexts, study.snapshot.contexts) == (4, 3)
    assert early.weights("count")[row].tolist() == [2, 0]
    assert (
        early.weights("doc-count")[row].tolist() == study.weights("count")[row].tolist() == [1, 1]
    )
    assert early.weights("jaccard")[row] == pytest.approx([2 / 3, 0])
    assert all(np.isfinite(early.weights(metric)).all() for metric in METRICS)


def test_a_link_in_every_context_has_finite_weights(tmp_path):
    study = study_of(tmp_path, write_table(tmp_path / "p.tsv", "a b", [("x", "y")]))
    assert [study.weights(metric)[0] for metric in METRICS] == [1, 1, 1, 1, 1, 0, 0, 0]


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1, max_size=30))
def test_ranks_and_measures(items):
    scores = np.array([score / 7 for score, _ in items])
    gold = np.flatnonzero([True] + [is_gold for _, is_gold in items[1:]])
    places = np.floor(rankdata(-scores))
    assert ranks(scores + 1e-14 * np.arange(len(scores))).tolist() == places.tolist()
    precisions = [(scores[gold] >= scores[g]).sum() / (scores >= scores[g]).sum() for g in gold]
    shares = [np.mean(1 / places[gold]), np.mean(places[gold] <= len(gold)), np.mean(precisions)]
    assert measure(scores[None], gold)[0] == pytest.approx(
        [places[gold].mean(), *(100 * s for s in shares)]
    )


def test_chance_is_what_random_orders_get():
    shuffled = measure(np.random.default_rng(0).random((40_000, 20)), np.arange(3))
    assert shuffled.mean(axis=0) == pytest.approx(chance(20, 3), rel=0.02)
