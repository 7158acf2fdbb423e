"""The default ranker: its inputs, what it learns, when it stands down, and how sure it is."""

import gc
import math
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

from lbdgraph.discovery.periods import inputs_of, past_of
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import ModelSettings
from lbdgraph.evaluation.experiment import Experiment, run
from lbdgraph.line.training import LineSettings
from lbdgraph.psi.settings import PsiSettings
from lbdgraph.rankers import attention
from lbdgraph.rankers.inputs import SIMPLE
from lbdgraph.scorers.future import Future
from lbdgraph.scorers.topology import two_hop_candidates
from lbdgraph.snapshot.snapshot import Snapshot

from support import ids_of, literature, study_of, write_literature, write_table

QUICK = ModelSettings(LineSettings(16, samples=100_000), {"binary": PsiSettings(dimensions=512)})


def fashions(years=range(2000, 2011)):
    """Drugs come to treat the diseases whose genes they inhibit, and never those they stimulate."""
    rng, rows = random.Random(0), []
    for number in range(900):
        drug, gene, disease = f"d{rng.randrange(300)}", f"g{number}", f"x{rng.randrange(150)}"
        year, predicate = rng.choice(years), rng.choice(["INHIBITS", "STIMULATES", "STIMULATES"])
        rows += [(drug, predicate, gene, year), (gene, "CAUSES", disease, year)]
        rows += [(drug, "TREATS", disease, year + 1)] * (predicate == "INHIBITS")
    return [(*row[:3], pmid, row[3]) for pmid, row in enumerate(rows, 1)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    return study_of(
        folder,
        *write_literature(folder, *literature(0, 300, 2500, topics=10)),
        as_of=2009,
        settings=QUICK,
    )


def test_its_simple_inputs_are_the_formulas(study):
    inputs, candidates = inputs_of(study, [], []), two_hop_candidates(study.snapshot, 7)
    simple = dict(zip(SIMPLE, inputs.simple(7, candidates).T))
    for name in ("common-neighbours", "l3", "neighbour-jaccard", "degree", "jaccard", "llr"):
        scorer = make_scorer(study, name)
        assert simple[scorer.label] == pytest.approx(scorer.targets(7, candidates).scores, rel=1e-4)
    walk = np.zeros((len(study.snapshot),) * 2)
    walk[study.snapshot.owners, study.snapshot.neighbours] = inputs.traits.channels[:, 3]
    reached = walk[7]
    for length in (2, 3, 4):
        reached = reached @ walk
        assert simple[f"llr walks of {length}"] == pytest.approx(reached[candidates], rel=1e-4)
        reached[7] = 0


def test_one_network_trains_in_torch_and_answers_in_numpy(study):
    ranker = make_scorer(study, "default").ranker
    inputs, candidates = (
        inputs_of(study, ranker.types, ranker.roles),
        two_hop_candidates(study.snapshot, 7),
    )
    simple = inputs.simple(7, candidates)
    told = inputs.candidates(7, candidates, simple, simple.max(axis=0))
    tensors = {name: torch.tensor(value) for name, value in ranker.weights.items()}
    assert attention.scores(ranker.weights, told) == pytest.approx(
        attention.scores(tensors, told).numpy(), abs=1e-4
    )
    shared = [len(study.snapshot.intermediates(7, c)) for c in candidates]
    assert told.counts.tolist() == np.minimum(shared, 6).tolist()


def test_no_past_snapshot_waits_for_the_garbage_collector(study):
    def snapshots():
        return sum(type(thing) is Snapshot for thing in gc.get_objects())

    past_of(study, [], [])  # compiling a kernel makes garbage of its own
    gc.collect()
    gc.disable()
    try:
        before = snapshots()
        assert len(past_of(study, [], []).periods) > 2
        assert snapshots() == before
    finally:
        gc.enable()


def test_it_learns_which_predicates_lead_to_links(tmp_path):
    study = study_of(
        tmp_path, *write_literature(tmp_path, fashions(), []), as_of=2009, settings=QUICK
    )
    default, *formulas = run(study, Experiment.of({"scorer": ["default", "lion", "l3"]}))
    assert default.map > 1.5 * max(row.map for row in formulas)
    assert "learnt from the links that formed after" in make_scorer(study, "default").notes[0]


def test_it_says_when_it_hides_links_or_stands_down(tmp_path, study):
    undated = [[(*row[:-1], None) for row in rows] for rows in literature(0, 300, 1500, topics=10)]
    for rows, words in [(undated, "from hidden links"), (literature(0, 12, 20), "too small")]:
        other = study_of(tmp_path, *write_literature(tmp_path, *rows), settings=QUICK)
        scorer = make_scorer(other, "default")
        assert words in scorer.notes[0] and scorer.back_tested(np.zeros(1)) is None
    scorer, candidates = make_scorer(study, "default"), two_hop_candidates(study.snapshot, 7)
    scorer.ranker = replace(scorer.ranker, rival="degree", maps=(1, 2))
    assert (
        scorer.targets(7, candidates).scores.tolist() == study.snapshot.degrees[candidates].tolist()
    )
    assert "So the order is by that input" in scorer.notes[0]


def test_the_back_test_foretells_the_next_period(study):
    scorer, future = (
        make_scorer(study, "default"),
        Future.between(study.snapshot, study.at(2010).snapshot),
    )
    queries = [
        query for query in map(future.query, range(len(study.snapshot))) if len(query.candidates)
    ]
    shares = np.concatenate(
        [scorer.back_tested(scorer.targets(q.source, q.candidates).scores) for q in queries]
    )
    linked = np.concatenate([np.isin(np.arange(len(q.candidates)), q.gold) for q in queries])
    periods, high = np.diff(scorer.ranker.years)[-1], shares > np.quantile(shares, 0.85)
    for part in (high, ~high):
        assert shares[part].mean() / periods == pytest.approx(linked[part].mean(), rel=0.4)
    assert linked[high].mean() > 4 * linked[~high].mean()


def test_p_values_are_calibrated_on_a_random_graph_with_hubs_and_find_a_planted_pair(tmp_path):
    rng, size = np.random.default_rng(0), 1500
    odds = (np.arange(size) + 3.0) ** -0.7
    ends = rng.permutation(
        np.repeat(np.arange(size), np.ceil(15_000 * odds / odds.sum()).astype(int))
    )
    planted = [(end, c) for end in ("one", "other") for c in range(500, 506)]
    study = study_of(
        tmp_path, write_table(tmp_path / "t.tsv", "a b", [*zip(ends[::2], ends[1::2]), *planted])
    )
    snapshot, ids = study.snapshot, ids_of(study)
    each = [study.null.p_values(snapshot, a, two_hop_candidates(snapshot, a)) for a in range(600)]
    for level in (0.001, 0.01, 0.05):
        assert level / 30 < np.mean(np.concatenate(each) <= level) <= 1.2 * level
    assert np.mean([p.min(initial=1) * len(p) <= 0.05 for p in each]) <= 0.05
    (p,) = study.null.p_values(snapshot, ids.index("one"), np.array([ids.index("other")]))
    assert math.log10(p) < -9
