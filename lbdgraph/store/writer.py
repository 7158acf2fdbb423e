"""One writer at a time, enforced by the server, so that it holds across machines and crashes."""

import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

import neo4j

from lbdgraph.cypher import cypher
from lbdgraph.errors import LbdgraphError, ServerError
from lbdgraph.progress import Progress
from lbdgraph.store.connection import Store
from lbdgraph.store.state import FORMAT, IMPORTING, read_state


class Writer:
    def __init__(self, store: Store, pool: ThreadPoolExecutor, progress: Progress) -> None:
        self.store, self._progress, self._holding = store, progress, ExitStack()
        self.token = uuid.uuid4().hex
        self._pool = pool
        self._pending: Future[list[neo4j.Record]] | None = None

    def lock(self) -> None:
        waiting = writer_is_alive(self.store)
        with self.store.translating_errors():
            session = self._holding.enter_context(self.store.session())
            lock = session.begin_transaction(metadata={"lbdgraph": "writer"}, timeout=0)
            with self._progress("Waiting for another command", None) if waiting else nullcontext():
                lock.run(cypher("ingest/lock")).consume()
        self.store.read("ingest/take_over", writer=self.token)

    def unlock(self) -> None:
        """Closing the session rolls its transaction back, which frees the lock."""
        with self.store.translating_errors():
            self._holding.close()

    def write(
        self, query: str, /, *, relationship: str = "", **parameters: Any
    ) -> list[neo4j.Record]:
        """One transaction. It is never retried: what an unknown outcome leaves is cleared later."""
        with (
            self.store.translating_errors(),
            self.store.session() as session,
            session.begin_transaction() as transaction,
        ):
            if not transaction.run(cypher("ingest/fence"), writer=self.token).single():
                raise ServerError("Another command took over writing to this graph. Try again.")
            return list(transaction.run(cypher(query, relationship), parameters))

    def submit(self, query: str, /, **parameters: Any) -> None:
        """As `write`, but the caller can prepare its next transaction meanwhile."""
        self.wait()
        self._pending = self._pool.submit(self.write, query, **parameters)

    def wait(self) -> None:
        if self._pending:
            pending, self._pending = self._pending, None
            pending.result()


@contextmanager
def writing(store: Store, progress: Progress) -> Iterator[Writer]:
    state = read_state(store)
    if state.changes == 0 or any(batch.state == IMPORTING for batch in state.unfinished):
        create(store)
    pool = ThreadPoolExecutor(1)
    writer = Writer(store, pool, progress)
    try:
        writer.lock()
        yield writer
    finally:
        pool.shutdown()
        writer.unlock()


def writer_is_alive(store: Store) -> bool:
    return store.read("ingest/lock_holders", database=store.login.database)[0]["holders"] > 0


def create(store: Store) -> None:
    if taken := [record["label"] for record in store.read("schema/occupied")]:
        raise LbdgraphError(
            f"The database at {store.login.uri} has other data under labels that lbdgraph needs: "
            f"{', '.join(taken)}.\nNothing was changed. Use another database."
        )
    with store.translating_errors(), store.session() as session:
        # Managed transactions are retried, and two first loads can collide here.
        for statement in [
            *cypher("schema/constraints").split(";")[:-1],
            cypher("schema/create_store"),
        ]:
            session.execute_write(lambda tx, text: tx.run(text, format=FORMAT).consume(), statement)
