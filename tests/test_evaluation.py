"""Time slices, their statistics, known cases, and LION's files."""

import numpy as np
import pytest
from scipy import stats

from lbdgraph import InputError, LbdgraphError
from lbdgraph.discovery.study import ModelSettings
from lbdgraph.evaluation.experiment import Experiment
from lbdgraph.evaluation.experiment import run as run_experiment
from lbdgraph.evaluation.statistics import intervals, paired_test
from lbdgraph.line.training import LineSettings
from lbdgraph.rankers.settings import RankerSettings
from lbdgraph.scorers.future import Future

from support import (
    MENTIONS,
    facts_of,
    ids_of,
    literature,
    run,
    run_json,
    study_of,
    write_literature,
    write_table,
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluation")
    settings = ModelSettings(LineSettings(16, samples=50_000), ranker=RankerSettings(1000, 1))
    return study_of(
        folder, *write_literature(folder, *literature(0, 90, 600)), as_of=2006, settings=settings
    )


def evaluate(study, **options):
    return run_experiment(study, Experiment.of(options))


@pytest.mark.parametrize(("closed", "count"), [(False, 48), (True, 24)])
def test_the_baselines_in_one_pass_equal_each_alone(study, closed, count):
    rows = {row.scorer: row for row in evaluate(study, scorer="lion", closed=closed)}
    assert len(rows) == count
    for metric, aggregate, accumulate in [("llr", "avg", "max"), ("npmi", "max", "sum")]:
        (alone,) = evaluate(
            study, scorer=metric, aggregate=aggregate, accumulate=accumulate, closed=closed
        )
        assert (alone.mr, alone.map) == pytest.approx(
            (rows[alone.scorer].mr, rows[alone.scorer].map)
        )
    best = max(rows.values(), key=lambda row: row.map)
    assert {row.baseline for row in rows.values()} == {best.scorer}
    assert best.p is None and best.map_low < best.map < best.map_high


def test_runs_and_the_neural_family(study, tmp_path):
    formula, network = evaluate(study, scorer=["l3", "od-1"], runs=3, plot=tmp_path / "p.svg")
    each = [evaluate(study.reseeded(run), scorer="od-1")[0].map for run in range(3)]
    assert (network.map, network.map_sd) == pytest.approx((np.mean(each), np.std(each, ddof=1)))
    assert (formula.map_sd, network.baseline) == (None, "l3") and network.map_sd > 0
    assert "od-1, concatenate" in (tmp_path / "p.svg").read_text()
    assert [
        len(evaluate(study, scorer="neural", closed=closed, sample=5)) for closed in (False, True)
    ] == [35, 20]
    with pytest.raises(LbdgraphError, match="cd-2 does no open discovery"):
        evaluate(study, scorer="cd-2")


def test_the_papers_preset_chooses_its_epoch_on_the_development_half(study, monkeypatch):
    monkeypatch.setattr("lbdgraph.discovery.neural.PAPER", study.settings.line)
    halves, between = [], Future.between
    monkeypatch.setattr(Future, "between", lambda *ends: halves.append(ends[2]) or between(*ends))
    for half, expected in [(None, [None]), ("test", ["test", "development", "development"])]:
        halves.clear()
        evaluate(study, scorer=["od-1", "od-2"], preset="paper", half=half)
        assert halves == expected


def test_the_halves_part_the_later_links(study):
    def links(half):
        future = Future.between(study.snapshot, study.at(None).snapshot, half)
        return set(
            zip(np.repeat(np.arange(len(study.snapshot)), np.diff(future.offsets)), future.gained)
        )

    development, test = links("development"), links("test")
    assert development | test == links(None) and not development & test
    assert test == {(b, a) for a, b in test}
    assert len(test) == pytest.approx(len(development), rel=0.3)


def test_the_statistics_agree_with_scipy():
    values = np.random.default_rng(0).exponential(size=(3, 400)) + np.array([[0], [0.05], [0.4]])
    assert intervals(values, 0)[1] == pytest.approx(
        stats.bootstrap([values[1]], np.mean, method="percentile").confidence_interval, abs=0.02
    )
    assert paired_test(values, values[0], 0) == pytest.approx(
        [1, *stats.ttest_rel(values[1:], values[:1], axis=1).pvalue], abs=0.03
    )


@pytest.fixture
def history(tmp_path):
    papers = {
        (1, 1980): "migraine spasm",
        (2, 1980): "migraine spasm stress",
        (3, 1981): "magnesium spasm",
        (4, 1981): "magnesium stress",
        (5, 1982): "stress yoga",
        (6, 1982): "yoga mat",
        (7, 1990): "migraine magnesium stress",
        (8, 1991): "migraine magnesium spasm",
    }
    return write_table(
        tmp_path / "m.tsv",
        MENTIONS,
        [(c, *paper) for paper, words in papers.items() for c in words.split()],
    )


def test_closed_gold_is_what_the_first_report_names(history, tmp_path):
    study = study_of(tmp_path, history, as_of=1985)
    (query,) = Future.between(study.snapshot, study.at(None).snapshot).closed_queries(
        study.evidence, 0
    )
    ids = np.array(ids_of(study))
    assert (list(ids[query.candidates]), list(ids[query.candidates[query.gold]])) == (
        ["spasm", "stress"],
        ["stress"],
    )


def test_cases(graph, history, tmp_path):
    graph.load(history)
    cases = write_table(
        tmp_path / "cases.tsv",
        "case kind a_id a_name b_name c_name cutoff_year",
        [
            ("found", "x", "MESH:D0", "Migraine", "stress", "magnesium", 1985),
            ("second", "x", "migraine", None, None, "yoga", 1985),
            ("late", "y", "migraine", None, None, "magnesium", 1990),
            ("early", "y", "migraine", None, None, "yoga", 1981),
            ("absent", "y", "migraine", None, None, "zinc", 1985),
            ("far", "y", "migraine", None, None, "mat", 1985),
        ],
    )
    closed, x, y, all_ = run_json(
        "evaluate", "--cases", cases, "--scorer", "jaccard", "--plot", tmp_path / "c.png"
    )
    assert [(c["rank"], c["candidates"]) for c in closed["cases"] + x["cases"]] == [
        (1, 2),
        (1, 2),
        (2, 2),
    ]
    assert (all_["mean"], all_["sd"], all_["median"], y["mean"]) == (
        1.5,
        pytest.approx(0.5**0.5),
        1.5,
        None,
    )
    assert [c["status"] for c in y["cases"]] == [
        "already linked",
        'missing: "yoga" has no evidence by 1981',
        'missing: "zinc" names no single concept in this graph',
        "more than two steps apart",
    ]
    done = run("evaluate", "--cases", cases, "--scorer", "l3")
    assert "1 of 2" in done.stdout and "late, open: already linked." in done.stderr


def test_lions_files_give_each_years_weights(tmp_path):
    (tmp_path / "nodes.csv").write_text(
        ":ID,OID,:LABEL,type,text,year:int,count:int[]\n"
        'MESH:D1,MESH:D1,Node,Disease,"Head, ache",2000,1;2\n'
    )
    (tmp_path / "meta.csv").write_text(":ID,:LABEL,min_year:int,max_year:int\n1,Meta,2000,2002\n")
    edges = "year:int,:END_ID,:START_ID,:TYPE,metric_jaccard:float[],metric_studentt:float[]\n"
    edges += "2000,b,MESH:D1,E,0.1;0.2;0.3,1;-2;3e0\n2002,b,c,E,0.5,7\n"
    (tmp_path / "edges.csv").write_text(edges)
    study = study_of(tmp_path, *sorted(tmp_path.glob("*.csv")))
    assert study.evidence.concepts["name"][0].as_py() == "Head, ache"
    assert study.at(2001).weights("jaccard").tolist() == [0.2, 0.2]
    assert study.at(2001).weights("t-test").tolist() == [-2, -2]
    assert study.weights("jaccard").tolist() == [0.3, 0.3, 0.5, 0.5]
    with pytest.raises(LbdgraphError, match='no ready-made weight "llr"'):
        study.weights("llr")
    (tmp_path / "edges.csv").write_text(edges.replace("0.2", ""))
    with pytest.raises(InputError, match=r"line 2: .* lacks the weight of a year"):
        facts_of(tmp_path / "edges.csv")
