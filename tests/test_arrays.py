"""The array idioms, against numpy's own."""

import numpy as np
import pytest

from lbdgraph.arrays import ahead, order_by


@pytest.mark.parametrize("bits", [(1,), (3, 2, 4), (30, 30, 2, 30)])
@pytest.mark.parametrize("size", [0, 1, 500])
@pytest.mark.parametrize("presorted", [None, 0, -1])
def test_order_by_is_a_stable_sort_however_wide_the_keys(bits, size, presorted):
    rng = np.random.default_rng(0)
    columns = [rng.choice(rng.integers(2**width, size=5), size) for width in bits]
    if presorted is not None:
        columns[presorted].sort()
    assert order_by(*columns).tolist() == np.lexsort(columns[::-1]).tolist()


def test_ahead_keeps_the_order_and_raises_in_turn():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(ahead(n * n // (3 - n) for n in range(5)))
    assert seen == [0, 0, 4]
