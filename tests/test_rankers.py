"""The neural paper's models: against the padded network, on a graph of topics, and for leaks."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import spearmanr

from lbdgraph import LbdgraphError
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import ModelSettings
from lbdgraph.line.training import LineSettings
from lbdgraph.options import COMBINATIONS, Method
from lbdgraph.rankers import od2
from lbdgraph.rankers.network import combine
from lbdgraph.rankers.settings import RankerSettings, Schedule
from lbdgraph.rankers.training import Trainer
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.scorers.two_steps import paths_between, paths_from

from support import ids_of, literature, study_of, write_literature

QUICK = ModelSettings(LineSettings(32, samples=300_000), ranker=RankerSettings(20_000, 2))
ROWS = literature(0, concepts=240, documents=900, topics=6)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rankers")
    return study_of(folder, *write_literature(folder, *ROWS), settings=QUICK)


def test_nodes_combine_from_the_left():
    vectors, nodes = np.array([[0.1, 0.2], [0.3, -0.1], [0.5, 0.0]]), np.array([[0, 1, 2]])
    assert {how: combine(vectors, nodes, how)[0].round(6).tolist() for how in COMBINATIONS} == {
        "concatenate": [1, 2, 3, -1, 5, 0],
        "average": [3.5, 0.25],
        "hadamard": [15, 0],
        "weighted-l1": [3, 3],
        "weighted-l2": [1, 81],
    }


def test_paths_are_listed_by_target_and_by_pair(study):
    snapshot, candidates = study.snapshot, two_hop_candidates(study.snapshot, 3)[::2].copy()
    expected = [[3, b, c] for c in candidates for b in snapshot.intermediates(3, c)]
    found = paths_from(snapshot, 3, candidates)
    paths, offsets = paths_between(snapshot, np.stack([np.full_like(candidates, 3), candidates], 1))
    assert found.concepts(snapshot, 3).tolist() == paths.tolist() == expected != []
    assert np.array_equal(np.diff(offsets), found.counts)


def test_od2_is_the_padded_convolution(monkeypatch):
    monkeypatch.setattr(od2, "_PATHS_AT_ONCE", 100)
    random, counts = np.random.default_rng(0), np.array([175, 1, 2, 0, 7, 43, 44, 45, 50, 51, 3])
    vectors = random.normal(0, 0.1, (30, 4)).astype(np.float32)
    paths, offsets = random.integers(30, size=(counts.sum(), 3)), np.append(0, counts.cumsum())
    trainer = Trainer(Schedule(1, 5, 100, 1e-2), "cpu")
    weights = od2.train(
        vectors, paths, offsets, random.random(len(counts)), "concatenate", False, trainer
    )

    windows = np.zeros((len(counts), 50, 12), np.float32)
    for window, stack in zip(
        windows, np.split(combine(vectors, paths, "concatenate"), offsets[1:-1])
    ):
        for row, path in enumerate(stack):
            window[row % 50] += path
    w, layers = {name: torch.tensor(value) for name, value in weights.items()}, torch.nn.functional
    x = layers.conv1d(torch.tensor(windows).transpose(1, 2), w["filters"].permute(2, 1, 0))
    x = layers.max_pool1d(layers.batch_norm(x, None, None, w["gain"], w["shift"], True).relu(), 2)
    expected = layers.softplus((x * w["dense"].T).sum((1, 2)) + w["bias"]).numpy()
    assert od2.score(weights, vectors, paths, counts, "concatenate") == pytest.approx(
        expected, rel=1e-3
    )


def test_training_stops_early_and_keeps_the_best_epoch():
    seen = []

    def judge(weights):
        seen.append(float(weights["x"][0]))
        return -abs(len(seen) - 3)

    trainer = Trainer(Schedule(1, 50, 10, 0.1), "cpu", judge=judge)
    best = trainer.fit(
        {"x": np.zeros(1, np.float32)}, 10, lambda w, rows: (w["x"] - 9).square().sum()
    )
    assert (len(seen), best["x"][0]) == (5, seen[2])
    assert seen == sorted(set(seen))
    with pytest.raises(LbdgraphError, match='device "abacus" cannot be used'):
        replace(trainer, device="abacus").tensor(np.zeros(1))


@pytest.mark.parametrize("how", COMBINATIONS)
def test_each_model_learns_with_each_combination(study, how):
    snapshot, method = study.snapshot, Method(combine_nodes=how)
    topics = np.array([int(id_[1:]) % 6 for id_ in ids_of(study)])
    within = topics[snapshot.owners] == topics[snapshot.neighbours]
    weights = make_scorer(study, "od-1", method).weights
    assert np.array_equal(weights, weights[snapshot.reverse])
    assert np.array_equal(weights, make_scorer(study, "cd-1", method).weights)
    assert weights[within].mean() > weights[~within].mean()

    cd2, od2_, imitated = (
        make_scorer(study, name, method) for name in ("cd-2", "od-2", "neighbour-jaccard")
    )
    scores, agreement = {True: [], False: []}, []
    for a in range(0, 60, 3):
        candidates = two_hop_candidates(snapshot, a, linked_too=True)
        agreement.append(
            spearmanr(*(s.targets(a, candidates).scores for s in (od2_, imitated))).statistic
        )
        for c in candidates:
            scores[c in snapshot.neighbours_of(a)] += list(
                cd2.paths(a, snapshot.intermediates(a, c), c).scores
            )
    assert np.mean(scores[True]) > 1.05 * np.mean(scores[False])
    assert np.mean(agreement) > 0.6


def test_links_planted_after_the_year_change_no_embedding_ranker_or_setting(tmp_path):
    planted = [
        (f"c{c:03}", "AFFECTS", other, 5000 + c, 2011)
        for c in range(90)
        for other in ("c100", "a newcomer")
    ]

    def built(name, predications):
        study = study_of(
            tmp_path,
            *write_literature(tmp_path, predications, ROWS[1], name),
            settings=QUICK,
            as_of=2008,
        )
        for scorer in ("od-1", "cd-2", "od-2", "default"):
            make_scorer(study, scorer)
        # A folder's name is the digest of its settings. A snapshot only points into the evidence.
        return {
            str(path.relative_to(study.cache.folder)): {
                name: array.tobytes() for name, array in np.load(path).items()
            }
            if path.suffix == ".npz"
            else path.read_bytes().replace(study.graph_version.encode(), b"")
            for path in study.cache.folder.glob("*/*")
            if path.name != "members.npy"
        }

    plain = built("plain", ROWS[0])
    assert {name.split("-")[0] for name in plain} >= {"embedding", "network", "semanticvectors"}
    assert built("planted", ROWS[0] + planted) == plain
    assert built("early", ROWS[0] + [(*row[:4], 2008) for row in planted]) != plain
