"""The default ranker: its inputs, what it learns, when it stands down, and how sure it is."""

import gc
import math
import random
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch

from lbdgraph.discovery import default, hiding, periods
from lbdgraph.discovery.exercise import inputs_of
from lbdgraph.discovery.past import taught
from lbdgraph.discovery.periods import past_of
from lbdgraph.discovery.registry import make_scorer
from lbdgraph.discovery.study import ModelSettings
from lbdgraph.evaluation.experiment import Experiment, run
from lbdgraph.line.training import LineSettings
from lbdgraph.progress import silent
from lbdgraph.psi.settings import PsiSettings
from lbdgraph.rankers import attention
from lbdgraph.rankers.inputs import SIMPLE
from lbdgraph.rankers.network import rows_of
from lbdgraph.rankers.settings import Schedule
from lbdgraph.rankers.training import Trainer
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


def screens(years=range(2000, 2008)):
    """Each year has 60 small papers, and one screen with ten times their links."""
    rng, rows = random.Random(0), []
    for year in years:
        for number in range(660):
            complex_ = 20 * rng.randrange(40)
            one, other = (f"p{complex_ + member}" for member in rng.sample(range(20), 2))
            rows.append((one, "INTERACTS_WITH", other, 1000 * year + min(number, 60), year))
    return rows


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


def test_walks_through_documents_are_the_formula_and_keep_to_passable_concepts(study):
    passable = np.arange(len(study.snapshot)) % 3 > 0
    inputs = inputs_of(replace(study, passable=passable), [], [])
    snapshot, candidates = inputs.snapshot, two_hop_candidates(inputs.snapshot, 7)
    holds = np.zeros((len(snapshot), len(snapshot.document_years)))
    for concept, documents in enumerate(np.split(snapshot.held, snapshot.held_offsets[1:-1])):
        holds[concept, documents] = 1
    holds = holds[:, holds.sum(axis=0) > 1]
    damped = holds / np.sqrt(np.outer(holds.sum(axis=1).clip(min=1), holds.sum(axis=0)))
    step, link = damped @ damped.T, np.zeros((len(snapshot),) * 2)
    link[snapshot.owners, snapshot.neighbours] = inputs.traits.channels[:, 1]
    inner = step[7] * passable * (np.arange(len(snapshot)) != 7)
    simple = dict(zip(SIMPLE, inputs.simple(7, candidates).T))
    for then, walk in {
        "": step[7],
        ", then documents": inner @ step,
        ", then a link": inner @ link,
    }.items():
        assert walk[candidates].any()
        assert simple[f"through documents{then}"] == pytest.approx(walk[candidates], rel=1e-4)


def links_of(snapshot, owners, neighbours):
    return set(zip(snapshot.members[owners].tolist(), snapshot.members[neighbours].tolist()))


def test_each_document_is_hidden_in_one_fold(study):
    hidden = [
        document
        for earlier, _ in hiding.folds(study)
        for document in np.flatnonzero(study.counting.documents & ~earlier.counting.documents)
    ]
    assert len(hidden) == len(set(hidden)) == len(study.snapshot.document_years)


@pytest.mark.parametrize("year", [2000, None])
def test_each_link_of_a_lone_screen_is_hidden_in_one_fold_and_sought_there(tmp_path, year):
    rows = [(*row[:3], 1, year) for row in screens()]
    study = study_of(tmp_path, *write_literature(tmp_path, rows, []), settings=QUICK)
    whole, sought = study.snapshot, []
    links = links_of(whole, whole.owners, whole.neighbours)
    for earlier, future in hiding.folds(study):
        part, gainers = earlier.snapshot, np.repeat(np.arange(len(whole)), np.diff(future.offsets))
        gained = links_of(part, gainers, future.gained)
        assert gained == links - links_of(part, part.owners, part.neighbours)
        assert 0.1 < len(gained) / len(links) < 0.15
        sought += gained
    assert sorted(sought) == sorted(links)


def test_it_learns_from_a_lone_screen_that_like_binds_unlike(tmp_path):
    """Locks bind the keys of their family. Two locks share many partners and never bind."""
    rng = random.Random(0)
    rows = [
        (f"lock{family}.{lock}", "INTERACTS_WITH", f"key{family}.{key}", *rng.choice(papers))
        for papers in [[(1, 2000)] * 4 + [(2, 2001)]]
        for family, lock, key in product(range(30), range(8), range(8))
        if rng.random() < 0.6
    ]
    for _ in range(600):  # which bring locks within two steps of keys
        family = rng.randrange(30)
        ends = (f"{kind}{family}.{rng.randrange(8)}" for kind in ("lock", "key"))
        rows += [(f"carrier{family}", "INTERACTS_WITH", end, 1, 2000) for end in ends]
    study = study_of(tmp_path, *write_literature(tmp_path, rows, []), as_of=2000, settings=QUICK)
    default, l3, *two_steps = run(study, Experiment.of({"scorer": ["default", "l3", "lion"]}))
    assert "from hidden links" in make_scorer(study, "default").notes[0]
    assert default.map > 0.97 * l3.map > 1.3 * max(row.map for row in two_steps)


def test_screens_are_hidden_in_turn_and_no_later_year_takes_part(tmp_path):
    def past(years, as_of):
        files = write_literature(tmp_path, screens(years), [])
        return past_of(study_of(tmp_path, *files, as_of=as_of, settings=QUICK))

    whole, cut = past(range(2000, 2008), 2005), past(range(2000, 2006), None)
    assert whole.hidden_before and whole.hidden_after
    for one, other in zip(
        whole.hidden_before + whole.hidden_after, cut.hidden_before + cut.hidden_after, strict=True
    ):
        assert np.array_equal(one.candidates.numbers, other.candidates.numbers)

    # Those that teach it before its check may not hold the links that it is checked on.
    rows = [row for row in screens(range(2000, 2006)) if row[-1] < 2005 or row[3] % 1000 == 60]
    fewer = past_of(study_of(tmp_path, *write_literature(tmp_path, rows, []), settings=QUICK))
    assert fewer.years == whole.years
    assert [one.gold.tolist() for one in fewer.hidden_before] == [
        one.gold.tolist() for one in whole.hidden_before
    ]

    worths = np.concatenate([one.worth[one.gold] for one in whole.hidden_after])
    assert worths.max() == 1 and 0.3 < np.median(worths) < 0.6


def test_a_graph_without_screens_is_hidden_in_turn_only_if_its_years_teach_little(
    study, monkeypatch
):
    past = past_of(study)
    assert past.years and past.hidden_before and past.hidden_after
    monkeypatch.setattr(periods, "_PLENTY", sum(len(one.lessons) for one in past.periods))
    assert not past_of(study).hidden_after


def test_a_graph_too_large_to_study_whole_does_not_pass_for_small(study, monkeypatch):
    monkeypatch.setattr(periods, "_LINKS_A_SNAPSHOT", 1)
    past = past_of(study)
    assert sum(len(one.lessons) for one in past.periods) < 1000 and not past.hidden_after
    assert taught(study, past, "cpu").weights["anchors"][SIMPLE.index("degree")] < 0.2


def test_the_less_it_learns_from_the_more_it_leans_on_its_best_input_and_degree(study):
    ranker, lesson = (
        make_scorer(study, "default").ranker,
        past_of(study).periods[0].lessons[0],
    )
    formula = np.log(lesson.simple[:, [SIMPLE.index("l3"), SIMPLE.index("degree")]] + 1e-6).sum(1)

    def scores(count):
        return attention.anchored(
            ranker.weights | attention.anchors("l3", count), lesson.candidates
        )

    for count, lean in {10: 1, 1000: 1, 4000: 0.25}.items():
        assert scores(count) - scores(math.inf) == pytest.approx(lean * formula, abs=0.02)
    leaning = ranker.weights["anchors"] - attention.anchors(ranker.rival, math.inf)["anchors"]
    assert {SIMPLE[at] for at in np.flatnonzero(leaning > 0)} == {ranker.rival, "degree"}


def test_one_network_trains_in_torch_and_answers_in_numpy(study):
    ranker = make_scorer(study, "default").ranker
    inputs, candidates = (
        inputs_of(study, ranker.types, ranker.roles),
        two_hop_candidates(study.snapshot, 7),
    )
    simple = inputs.simple(7, candidates)
    told = inputs.candidates(
        7, candidates, simple, simple.max(axis=0), inputs.strongest(7, candidates)
    )
    tensors = {name: torch.tensor(value) for name, value in ranker.weights.items()}
    assert attention.scores(ranker.weights, told) == pytest.approx(
        attention.scores(tensors, told).numpy(), abs=1e-4
    )
    shared = [len(study.snapshot.intermediates(7, c)) for c in candidates]
    assert told.counts.tolist() == np.minimum(shared, 6).tolist()


def test_candidates_score_the_same_a_few_at_a_time(study, monkeypatch):
    scorer, candidates = make_scorer(study, "default"), two_hop_candidates(study.snapshot, 7)
    whole = scorer.targets(7, candidates)
    monkeypatch.setattr(default, "_AT_ONCE", 7)
    pieces = scorer.targets(7, candidates)
    assert scorer.ranker.is_used and len(candidates) > 7 * default._WORTH_THREADS
    assert pieces.scores == pytest.approx(whole.scores, abs=1e-4)
    for name, values in whole.signals.items():
        assert pieces.signals[name].tolist() == values.tolist()


def test_training_repeats_exactly_though_threads_share_the_rows_of_a_table(request):
    """These slopes cancel, so all that is left of them is the rounding of their sum."""
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    half = torch.tensor(np.random.default_rng(0).normal(size=(50_000, 32))).float()
    slopes, kinds = torch.vstack([half, -half]), np.arange(100_000) % 4

    def trained():
        return Trainer(Schedule(4, 1, 1, 0.1), "cpu", judge=lambda _: 0).fit(
            {"table": np.zeros((4, 32), np.float32)},
            4,
            lambda weights, _: (rows_of(weights["table"], kinds) * slopes).sum(),
        )["table"]

    assert np.array_equal(trained(), trained())


def test_no_past_snapshot_waits_for_the_garbage_collector(study):
    def snapshots():
        return sum(type(thing) is Snapshot for thing in gc.get_objects())

    past_of(study)  # compiling a kernel makes garbage of its own
    gc.collect()
    gc.disable()
    try:
        before = snapshots()
        assert len(past_of(study).periods) > 2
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
    assert 0 < scorer.ranker.margin < scorer.ranker.maps[0] / 2
    scorer.ranker = replace(scorer.ranker, rival="degree", maps=(1, 2), margin=1.1)
    assert scorer.ranker.is_used and "could be chance" in scorer.notes[0]
    scorer.ranker = replace(scorer.ranker, margin=0.9)
    assert (
        scorer.targets(7, candidates).scores.tolist() == study.snapshot.degrees[candidates].tolist()
    )
    assert "So the order is by that input" in scorer.notes[0]


def test_a_few_screens_of_the_same_concepts_get_finite_scores(tmp_path):
    rows = [row for row in screens(range(2000, 2004)) if row[3] % 1000 == 60]
    study = study_of(tmp_path, *write_literature(tmp_path, rows, []), settings=QUICK)
    assert study.snapshot.occurrences.max() == study.snapshot.contexts
    assert np.isfinite(study.weights("llr")).all()
    weights = make_scorer(study, "default").ranker.weights
    assert weights and all(np.isfinite(one).all() for one in weights.values())


def test_an_undated_graph_never_falls_back_on_recency(tmp_path):
    rows = [(*row[:-1], None) for row in screens()]
    study = study_of(tmp_path, *write_literature(tmp_path, rows, []), settings=QUICK)
    ranker = make_scorer(study, "default").ranker
    assert ranker.weights and "fresh" not in ranker.rival


def test_progress_names_no_year_that_hiding_made_up(tmp_path):
    jobs, rows = [], [(*row[:-1], None) for row in screens()]

    def progress(job, steps):
        jobs.append(job)
        return silent(job, steps)

    files = write_literature(tmp_path, rows, [])
    assert past_of(study_of(tmp_path, *files, settings=QUICK, progress=progress)).periods
    assert jobs == ["Taking the snapshot", "Studying the graph with some links hidden"]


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
    years, high = np.diff(scorer.ranker.years)[-1], shares > np.quantile(shares, 0.85)
    for part in (high, ~high):
        assert shares[part].mean() / years == pytest.approx(linked[part].mean(), rel=0.4)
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
