"""The statements and documents behind pairs of concepts."""

from collections.abc import Iterator, Sequence

from lbdgraph.results import Citation, Statement
from lbdgraph.store.connection import Store

ALL = 2**31 - 1


def read_statements(
    store: Store, pairs: Sequence[tuple[str, str]], as_of: int | None, most: int
) -> Iterator[tuple[int, Statement]]:
    """Each statement between any of the pairs, after the position of its pair."""
    records = store.read("discover/statements", pairs=pairs, as_of=as_of, most=most)
    for pair, subject, predicate, object_, count, rows in records:
        citations = [Citation(*row) for row in rows]
        yield pair, Statement(subject, predicate, object_, citations[0].year, count, citations)


def read_co_mentions(
    store: Store, rows: Sequence[tuple[str, str, list[str]]]
) -> Iterator[tuple[int, list[Citation]]]:
    """For each two concepts, what the documents listed with them say."""
    for pair, found in store.read("discover/co_mentions", rows=rows):
        yield pair, [Citation(*row) for row in found]
