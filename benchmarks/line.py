"""LINE against its authors' C++, and against PecanPy's node2vec at foretelling later links."""

import os

import numpy as np
from scipy.stats import rankdata

from lbdgraph.line.training import LineSettings, train
from lbdgraph.scorers.future import Future

from support import study_of
from timing import DATA, process, report, seconds

MILLIONS = 10  # of samples for each order


def run(folder):
    study = study_of(folder, DATA / "interactions/biogrid-human.tsv.gz", as_of=2014)
    snapshot, weights = study.snapshot, study.weights("jaccard")
    links = zip(snapshot.owners, snapshot.neighbours, weights)
    (folder / "links").write_text("".join(f"{a}\t{b}\t{weight:.6f}\n" for a, b, weight in links))
    train(snapshot, weights, LineSettings(samples=1000))

    ours = (
        2e6
        * MILLIONS
        / seconds(lambda: train(snapshot, weights, LineSettings(samples=MILLIONS * 10**6)))
    )
    peer = {}
    if program := os.environ.get("LINE_PROGRAM"):
        options = [
            "-train",
            "links",
            "-output",
            "out",
            "-binary",
            1,
            "-size",
            64,
            "-threads",
            2,
            "-samples",
            MILLIONS,
        ]
        took = sum(process(program, *options, "-order", order, cwd=folder)[0] for order in (1, 2))
        peer = {"peer": "LINE's C++", "theirs": 2e6 * MILLIONS / took}
    report("LINE, 64 dimensions for each order", ours, "samples/s", **peer)

    future = Future.between(snapshot, study.at(None).snapshot)
    for samples in (None, 10 * LineSettings().samples_for(snapshot))[
        : 1 + bool(os.environ.get("LONG"))
    ]:
        report(
            f"LINE with {samples or 'default'} samples",
            _auc(train(snapshot, weights, LineSettings(samples=samples)).vectors, future),
            "AUC",
        )
    took, peer = seconds(lambda: train(snapshot, weights, LineSettings())), {}
    if program := os.environ.get("PECANPY"):
        options = [
            "--input",
            "links",
            "--output",
            "out.npz",
            "--weighted",
            "--workers",
            2,
            "--mode",
            "PreCompFirstOrder",
        ]
        peer = {"peer": "PecanPy", "theirs": process(program, *options, cwd=folder)[0]}
        found, vectors = np.load(folder / "out.npz"), np.zeros((len(snapshot), 128))
        vectors[found["IDs"].astype(int)] = (
            found["data"] / np.linalg.norm(found["data"], axis=1)[:, None]
        )
        report("PecanPy with its defaults", _auc(vectors, future), "AUC")
    report("LINE with default samples", took, "s", **peer)


def _auc(vectors, future):
    """Of the cosine: later links against as many pairs of their ends, shuffled."""
    ones = np.repeat(np.arange(len(vectors)), np.diff(future.offsets))
    others = future.gained, np.random.default_rng(0).permutation(future.gained)
    ranks = rankdata(
        np.concatenate([(vectors[ones] * vectors[ends]).sum(axis=1) for ends in others])
    )
    return (ranks[: len(ones)].mean() - (len(ones) + 1) / 2) / len(ones)
