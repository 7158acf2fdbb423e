"""The documents behind statements and co-occurrences."""

from collections.abc import Sequence

from lbdgraph.results import Citation
from lbdgraph.store.connection import Store


def read_statements(
    store: Store, rows: Sequence[tuple[str, str, str, list[int]]]
) -> list[list[Citation]]:
    """For each subject, predicate and object, its evidence at some positions."""
    return _citations(store, "discover/statements", rows)


def read_co_mentions(
    store: Store, rows: Sequence[tuple[str, str, list[str]]]
) -> list[list[Citation]]:
    """For each two concepts, what the documents listed with them say."""
    return _citations(store, "discover/co_mentions", rows)


def _citations(store: Store, query: str, rows: Sequence[object]) -> list[list[Citation]]:
    found: list[list[Citation]] = [[] for _ in rows]
    for row, evidence in store.read(query, rows=rows) if rows else ():
        found[row] = [Citation(*cited) for cited in evidence]
    return found
