"""The link to one graph: its server, its cache, and views of it that no writer has touched."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from lbdgraph import places
from lbdgraph.cache import Cache
from lbdgraph.errors import LbdgraphError
from lbdgraph.login import Login
from lbdgraph.progress import Progress
from lbdgraph.server import LocalServer
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.store import State, Store, read_state, writer_is_alive
from lbdgraph.store.state import claimants
lazy from lbdgraph.loaders.ingest import Ingest, ingesting
lazy from lbdgraph.loaders.sync import claim_folders, sync


class Session:
    def __init__(self, where: LocalServer | Login, progress: Progress) -> None:
        self.where, self.progress = where, progress
        folder = (
            where.folder
            if isinstance(where, LocalServer)
            else places.remote_folder(where.uri, where.database)
        )
        self._cache_folder = folder / "cache"
        self._store: Store | None = None
        self._cache: Cache | None = None

    @property
    def store(self) -> Store:
        """Connects on first need, and starts a local server that is not running."""
        if self._store is None:
            self._store = Store(
                self.where.start() if isinstance(self.where, LocalServer) else self.where
            )
        return self._store

    def close(self) -> None:
        if self._store:
            self._store.close()
        self._store = None

    def exists(self) -> bool:
        return isinstance(self.where, Login) or self.where.exists()

    def writing(self) -> AbstractContextManager[Ingest]:
        local = self.where if isinstance(self.where, LocalServer) else None
        return ingesting(self.store, self._cache_folder, self.progress, local)

    def state(self, wait: bool = False) -> State:
        """After clearing any abandoned load. With `wait`, also after any load in progress."""
        if not self.exists():
            return State(0, [], {})
        state = read_state(self.store)
        if state.unfinished and ((wait and state.in_flux) or not writer_is_alive(self.store)):
            with self.writing() as ingest:
                state = ingest.state()
        return state

    def undisturbed[T](self, read: Callable[[State, Store | None], T]) -> T:
        """Read the last finished graph, again if a load or undo got in the way.

        There is no store to read relationships from while a writer is changing them.
        """
        while True:
            state = self.state()
            self.require(state)
            try:
                answer = read(state, None if state.in_flux else self.store)
            except Exception:
                if read_state(self.store).changes == state.changes:
                    raise
            else:
                if state.in_flux or read_state(self.store).changes == state.changes:
                    return answer

    def cache(self, state: State) -> Cache:
        folder = self._cache_folder / "versions" / state.version
        if self._cache is None or self._cache.folder != folder:
            self._cache = Cache(folder)
        return self._cache

    def claims(self, state: State) -> list[tuple[str, Path]]:
        """Each finished batch's name, and the folder of its claims."""
        return claim_folders(self.store, state.batches, self._cache_folder) if state.batches else []

    def require(self, state: State) -> None:
        if not state.batches:
            others = [
                name for name in places.local_graphs() if name != getattr(self.where, "name", None)
            ]
            hint = f" Other graphs, for --graph: {', '.join(others)}." if others else ""
            raise LbdgraphError(
                f"This graph is empty.\nRun `lbdgraph load FILE` or `lbdgraph demo`.{hint}"
            )

    def evidence(self, state: State) -> Evidence:
        self.require(state)

        def build() -> Evidence:
            with self.progress("Syncing from Neo4j", None):
                return sync(self.store, state.batches, self._cache_folder)

        return self.cache(state).get(Evidence, claimants(state.batches), build)
