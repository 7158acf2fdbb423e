"""Draws in proportion to weight, in constant time, by Walker's alias method."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lbdgraph.arrays import Scores
from lbdgraph.kernels import kernel

AliasTable = NDArray[np.uint32]  # (n, 2) the chance in 2**32 of keeping a slot, and its alias


@kernel
def alias_table(weights: Scores) -> AliasTable:
    size = len(weights)
    shares = weights * (size / weights.sum())
    table = np.empty((size, 2), np.uint32)
    queue = np.empty(
        size, np.int64
    )  # under-full slots fill it from the front, the rest from the back
    small, large = 0, size
    for slot in range(size):
        table[slot, 0], table[slot, 1] = 0, slot
        if shares[slot] < 1:
            queue[small] = slot
            small += 1
        else:
            large -= 1
            queue[large] = slot
    for turn in range(size):
        if turn >= large or large == size:
            break
        slot, donor = queue[turn], queue[large]
        table[slot, 0], table[slot, 1] = shares[slot] * 2.0**32, donor
        shares[donor] -= 1 - shares[slot]
        if shares[donor] < 1:
            large += 1
    return table


@njit(inline="always")
def slot_of(table: AliasTable, word: np.uint64) -> np.uint32:
    """The high half of a random word picks a slot."""
    return np.uint32(((word >> np.uint64(32)) * np.uint64(len(table))) >> np.uint64(32))


@njit(inline="always")
def draw(table: AliasTable, word: np.uint64) -> np.uint32:
    """The low half picks that slot or its alias."""
    slot = slot_of(table, word)
    return slot if np.uint32(word) < table[slot, 0] else table[slot, 1]
