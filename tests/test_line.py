import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lbdgraph.intrinsics import random_word
from lbdgraph.line.sampling import alias_table, draw
from lbdgraph.line.training import NEGATIVES, LineSettings, _descend, train

from support import ids_of, literature, study_of, write_literature


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=40).filter(any))
def test_an_alias_table_gives_each_slot_its_share(weights):
    weights = np.array(weights, float)
    kept, aliases = alias_table(weights).T
    shares = kept / 2**32 + np.bincount(aliases, 1 - kept / 2**32, len(weights))
    assert shares / len(weights) == pytest.approx(weights / weights.sum(), abs=1e-8)


def test_draws_follow_the_weights():
    table = alias_table(np.array([1.0, 0.0, 6.0, 3.0]))
    drawn = [
        draw(table, word) for word in np.random.default_rng(0).bit_generator.random_raw(20_000)
    ]
    assert np.bincount(drawn) / 20_000 == pytest.approx([0.1, 0, 0.6, 0.3], abs=0.01)


def test_the_kernel_descends_the_negative_sampling_loss():
    random, key, rate = np.random.default_rng(0), np.uint64(7), 0.05
    ends = random.integers(500, size=(40, 2), dtype=np.int32)
    links, noise = alias_table(random.random(40)), alias_table(random.random(500))
    vertices, contexts = random.normal(0, 0.3, (2, 500, 32)).astype(np.float32)
    expected_vertices, expected_contexts = vertices.copy(), contexts.copy()
    for sample in range(20):
        words = [
            np.uint64(random_word(key, sample * (1 + NEGATIVES) + k)) for k in range(1 + NEGATIVES)
        ]
        vertex, context = ends[draw(links, words[0])]
        others = [context, *(draw(noise, word) for word in words[1:])]
        u, v = expected_vertices[vertex].copy(), expected_contexts[others]
        slopes = rate * (np.eye(len(others))[0] - 1 / (1 + np.exp(-v @ u)))
        expected_vertices[vertex] += slopes @ v
        np.add.at(expected_contexts, others, np.outer(slopes, u))
    _descend(ends, links, noise, vertices, contexts, key, 20, rate, rate)
    assert vertices == pytest.approx(expected_vertices, abs=1e-3)
    assert contexts == pytest.approx(expected_contexts, abs=1e-3)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("line")
    return study_of(folder, *write_literature(folder, *literature(0, concepts=90, documents=1500)))


@pytest.mark.parametrize("threads", [1, 4])
def test_each_order_puts_a_topic_together(study, threads):
    vectors = train(
        study.snapshot,
        study.weights("jaccard"),
        LineSettings(100, samples=300_000, threads=threads),
    ).vectors
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    topics = np.array([int(id_[1:]) % 3 for id_ in ids_of(study)])
    for order in np.split(vectors, 2, axis=1):
        nearest = np.argsort(-order @ order.T, axis=1)[:, 1]
        assert np.mean(topics[nearest] == topics) > 0.9


def test_one_or_two_threads_repeat_exactly_and_seeds_differ(study):
    one, two, other = (
        train(
            study.snapshot, study.weights("jaccard"), LineSettings(samples=50_000, **settings)
        ).vectors
        for settings in ({"threads": 1}, {}, {"seed": 1})
    )
    assert np.array_equal(one, two)
    assert not np.allclose(one, other)
