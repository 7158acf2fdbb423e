"""The algebra of hypervectors, once for both spaces, and the encoders against their formula."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from lbdgraph.discovery.study import ModelSettings
from lbdgraph.psi.binary import BinarySpace, hamming, orthogonalise
from lbdgraph.psi.complex import ComplexSpace
from lbdgraph.psi.cues import DualPaths
from lbdgraph.psi.settings import PsiSettings
from lbdgraph.snapshot.predications import Predications

from support import analogies, ids_of, literature, study_of, write_literature, write_typed

spaces = pytest.mark.parametrize(
    "space", [BinarySpace(8256), ComplexSpace(4008)], ids=["binary", "complex"]
)


def vectors(space, count, seed=0):
    return space.elemental([str(number) for number in range(count)], seed)


def phasors(space, words):
    """A bit is a phase too: 1 or -1."""
    if space.self_inverse:
        return 1 - 2.0 * np.unpackbits(words.view(np.uint8), axis=-1)
    return np.exp(2j * np.pi * words.view(np.uint8) / 256)


@spaces
def test_similarity_is_the_mean_cosine_with_the_stated_spread(space):
    some = vectors(space, 60)
    plain = (phasors(space, some) @ phasors(space, some).conj().T).real / space.dimensions
    assert space.similarity(some, some) == pytest.approx(plain, abs=2e-4)
    assert plain[np.triu_indices(60, 1)].std() == pytest.approx(space.deviation, rel=0.05)


@spaces
def test_release_undoes_bind_which_keeps_similarity(space):
    x, y, z = some = vectors(space, 3)
    bound = space.bind(x, y)
    assert abs(space.similarity(bound, some)).max() < 4 * space.deviation
    assert np.array_equal(space.release(bound, x), y)
    assert np.array_equal(space.bind(bound, z), space.bind(y, space.bind(z, x)))
    near = space.bundle(some)
    assert space.similarity(space.bind(near, z), space.bind(x, z)[None]) == space.similarity(
        near, x[None]
    )


@spaces
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_bundle_is_like_its_parts_alone_and_equally(space, count):
    some = vectors(space, 20)
    found = space.similarity(space.bundle(some[:count]), some)
    assert found[:count] == pytest.approx(0.85 / count**0.5, rel=0.2)
    assert abs(found[count:]).max() < 4 * space.deviation


@spaces
def test_a_span_holds_its_parts_and_scores_others_as_chance(space):
    some = vectors(space, 1500)
    spanning = np.vstack([some[:4], space.bundle(some[:3])])
    found = space.span(spanning, some)
    assert found[:4].min() > 20
    assert (found[4:].mean(), found[4:].std()) == pytest.approx((0, 1), abs=0.1)


def test_the_complex_span_is_the_length_of_a_projection():
    space = ComplexSpace(512)
    some = vectors(space, 40)
    some[2] = space.bundle(some[:2])
    points = np.hstack([phasors(space, some).real, phasors(space, some).imag])
    lengths = np.linalg.norm(points @ np.linalg.qr(points[:3].T)[0], axis=1)
    assert np.corrcoef(space.span(some[:3], some)[3:], lengths[3:])[0, 1] > 0.999


def test_orthogonal_binary_vectors_differ_in_half_their_bits():
    space = BinarySpace(8192)
    some = vectors(space, 4)
    some = np.vstack([some, space.bundle(some[:3]), some[0]])
    basis = orthogonalise(some)
    distances = hamming(basis, basis, np.arange(6, dtype=np.int32))
    assert abs(distances[np.triu_indices(6, 1)] - 4096).max() < 45  # the SD of unrelated vectors
    assert space.similarity(some[:4], basis[:4]).diagonal().min() > 0.9


@pytest.mark.parametrize("name", ["binary", "complex"])
@pytest.mark.parametrize("weighting", ["idf-log", "none"])
def test_encoding_follows_the_formula(tmp_path, name, weighting):
    rows = literature(0, concepts=12, documents=150)[0]
    settings = PsiSettings(name, 4160, seed=3, weighting=weighting)
    study = study_of(
        tmp_path,
        *write_literature(tmp_path, rows, []),
        settings=ModelSettings(psi={name: settings}),
    )
    space, ids = settings.vector_space(), ids_of(study)
    stated = Counter(
        (min(x, y), p, max(x, y)) if p == "INTERACTS_WITH" else (x, p, y)
        for x, p, y, _, _ in rows
        if p != "NEG_TREATS"
    )

    def term(role, other, times):
        holding = sum(n for (x, _, y), n in stated.items() if other in (x, y))
        weight = math.log(stated.total() / holding) * math.log1p(times)
        bound = phasors(space, space.elemental([f"predicate {role}", other], 3)).prod(axis=0)
        return bound * (times if weighting == "none" else weight)

    sums = dict.fromkeys(ids, 0)
    for (x, predicate, y), times in stated.items():
        sums[x] += term(predicate, y, times)
        sums[y] += term(predicate + "-INV" * (predicate != "INTERACTS_WITH"), x, times)
    expected = np.array(list(sums.values()))
    clear = abs(expected) > 0.2  # ties fall either way
    assert clear.mean() > 0.7
    assert (
        abs(phasors(space, study.psi(name))[clear] - expected[clear] / abs(expected[clear])).max()
        < 0.03
    )


def test_the_papers_predicates_give_136_and_272_paths():
    statements = np.array([np.zeros(10), np.arange(10), np.ones(10), np.ones(10)], np.int32)
    predications = Predications(list("ABCDEFGHIJ"), np.arange(10) < 3, statements)
    assert [
        len(DualPaths.of(predications, PsiSettings.of(name)).roles)
        for name in ("binary", "complex")
    ] == [136, 272]


def test_settings_choose_what_is_encoded(tmp_path):
    rows = analogies(0, diseases=4, drugs=8, genes=20)
    study = study_of(tmp_path, write_typed(tmp_path / "t.tsv", rows))
    ids, frequency = ids_of(study), Counter(end for s, _, o in rows for end in (s, o))

    def encoded(**settings):
        chosen = replace(
            study, settings=ModelSettings(psi={"binary": PsiSettings(**settings)})
        ).encoded("binary")
        if "symmetric" in settings:
            return {name for name, marked in zip(chosen.predicates, chosen.symmetric) if marked}
        return sorted(
            (chosen.predicates[p], *sorted([ids[s], ids[o]])) for s, p, o, _ in chosen.statements.T
        )

    def having(wanted):
        return sorted({(p, *sorted([s, o])) for s, p, o in rows if wanted(s, p, o)})

    assert encoded(predicates=["treats", "causes"]) == having(lambda s, p, o: p in "TREATS CAUSES")
    assert (
        encoded(without="TREATS")
        == encoded(hold_out="disease:drug")
        == having(lambda s, p, o: p != "TREATS")
    )
    assert (
        encoded(max_frequency=5)
        == having(lambda s, p, o: max(frequency[s], frequency[o]) < 5)
        != []
    )
    assert encoded(symmetric="affects", directed="interacts with") == {"AFFECTS"}
