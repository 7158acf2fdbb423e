"""Vectors as properties of the concept nodes, and the Model nodes that describe them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lbdgraph.arrays import Vectors, Words
from lbdgraph.progress import Advance
from lbdgraph.store.connection import Store
from lbdgraph.store.writer import Writer

TRANSACTION_ROWS = 2000


@contextmanager
def storing(
    writer: Writer, kind: str, settings: dict[str, Any], graph_version: str
) -> Iterator[None]:
    """The model counts as outdated unless the block finishes."""
    writer.write("vectors/begin", kind=kind, settings=json.dumps(settings))
    yield
    writer.wait()
    writer.write("vectors/finish", kind=kind, graph_version=graph_version)


def put_line(writer: Writer, ids: Sequence[str], vectors: Vectors, advance: Advance) -> None:
    writer.store.read("vectors/drop_index")
    for rows in _transactions(len(ids)):
        writer.submit(
            "vectors/put_floats", property="line", ids=ids[rows], vectors=vectors[rows].tolist()
        )
        advance(len(ids[rows]))
    writer.wait()


def index_line(writer: Writer, dimensions: int) -> None:
    writer.store.read("vectors/create_index", dimensions=dimensions)
    writer.store.read("vectors/await_index")


def put_psi(
    writer: Writer, kind: str, ids: Sequence[str], vectors: Words, advance: Advance
) -> None:
    for rows in _transactions(len(ids)):
        packed = [vector.tobytes() for vector in vectors[rows]]
        writer.submit("vectors/put_bytes", property=kind, ids=ids[rows], vectors=packed)
        advance(len(packed))


def read_into(
    vectors: NDArray[Any], store: Store, kind: str, ids: Sequence[str], advance: Advance
) -> bool:
    """Whether all were as wide as expected. Only LINE may leave a concept without one."""
    for rows in _transactions(len(ids)):
        records = store.read("vectors/read", property=kind, ids=ids[rows])
        for vector, (stored,) in zip(vectors[rows], records):
            if isinstance(stored, bytes | bytearray) and len(stored) == vector.nbytes:
                vector[:] = np.frombuffer(stored, vector.dtype)
            elif isinstance(stored, list) and len(stored) == len(vector):
                vector[:] = stored
            elif stored is not None or kind != "line":
                return False
        advance(len(records))
    return True


def clear(writer: Writer, kind: str, ids: Sequence[str]) -> None:
    for rows in _transactions(len(ids)):
        writer.submit("vectors/put_bytes", property=kind, ids=ids[rows], vectors=[])


def _transactions(count: int) -> Iterator[slice]:
    return (slice(start, start + TRANSACTION_ROWS) for start in range(0, count, TRANSACTION_ROWS))
