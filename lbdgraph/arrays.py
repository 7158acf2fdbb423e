"""Short names for array types, and the few array idioms that every package needs."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int32]  # positions of concepts, documents or predicates
Offsets = NDArray[np.int64]  # row i of a ragged array is [offsets[i] : offsets[i + 1]]
Scores = NDArray[np.float64]
Vectors = NDArray[np.float32]
Words = NDArray[np.uint64]
Years = NDArray[np.int16]
Mask = NDArray[np.bool_]

NONE = -1  # stands where a row of positions has fewer than it has room for


def offsets_of(rows: NDArray[Any], size: int) -> Offsets:
    """The offsets of a ragged array, from the row that each entry is in."""
    return offsets_from(np.bincount(rows, minlength=size))


def offsets_from(counts: NDArray[Any]) -> Offsets:
    """The offsets of a ragged array, from the length of each row."""
    return np.cumulative_sum(counts, dtype=np.int64, include_initial=True)


def places_within(counts: Offsets) -> Offsets:
    """0, 1, 2 and so on within each of consecutive runs of these lengths."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def ragged_rows(offsets: Offsets, rows: NDArray[Any]) -> Offsets:
    """The positions of the entries in some rows of a ragged array."""
    counts = offsets[rows + 1] - offsets[rows]
    return np.repeat(offsets[rows], counts) + places_within(counts)


def run_starts(*columns: NDArray[Any]) -> Mask:
    """Marks each row of sorted columns that differs from the one before."""
    starts = np.arange(len(columns[0])) == 0
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """As `np.unique`, which hashes where sorting is many times faster."""
    values = np.sort(values)
    return values[run_starts(values)]


def order_by(*columns: NDArray[Any]) -> Indices:
    """The stable order of columns of whole numbers from 0 up, the first counting most.

    Keys are packed with their positions, since numpy sorts plain words several times as fast as it
    finds their order.
    """
    size, left = len(columns[0]), [(c, int(c.max(initial=0)).bit_length()) for c in columns]
    if len(columns) > 1 and (columns[-1][:-1] <= columns[-1][1:]).all():
        left.pop()  # their positions order them by it already
    order, low = None, size.bit_length()
    while left:
        packed, used = np.arange(size), low
        while left and used + left[-1][1] < 64:
            column, bits = left.pop()
            packed |= np.left_shift(
                column if order is None else column[order], used, dtype=np.int64
            )
            used += bits
        assert used > low or not left, "a column is too wide"
        packed.sort()
        packed &= (1 << low) - 1
        order = packed.astype(np.int32) if order is None else order[packed]
    assert order is not None
    return order


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threaded[A, B](
    work: Callable[[A], B], items: Iterable[A], threads: int | None = None
) -> Iterator[B]:
    """`map` on all cores. Kernels release the GIL, and compile far faster than `prange` ones."""
    with ThreadPoolExecutor(threads or cores()) as pool:
        yield from pool.map(work, items)


def together[A, B](one: Callable[[], A], other: Callable[[], B]) -> tuple[A, B]:
    """The results of two jobs, each on its own core."""
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(one)
        second = other()
        return first.result(), second


def ahead[A](items: Iterator[A]) -> Iterator[A]:
    """The same items, each made on another core while the one before it is in use."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(items, 1))
        while made := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield made.pop()
