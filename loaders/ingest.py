"""Load and undo batches, so that a crash at any point leaves the whole batch or none of it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from filelock import FileLock

from lbdgraph.cache import Cache, prune, whole_folder
from lbdgraph.errors import ServerError
from lbdgraph.loaders import offline, projection
from lbdgraph.loaders.difference import Difference, difference
from lbdgraph.loaders.growth import Growth, growth
from lbdgraph.loaders.sync import claim_folders, sync
from lbdgraph.progress import Progress
from lbdgraph.server import LocalServer
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.store import Batch, State, Store, Writer, read_state, writing
from lbdgraph.store.state import FINISHED, IMPORTING, LOADING, STAGING, claimants, graph_version
from lbdgraph.store.writer import create


class Ingest:
    """The writer of one graph. Use `ingesting` to get it."""

    def __init__(
        self, writer: Writer, cache: Path, progress: Progress, local: LocalServer | None
    ) -> None:
        self.writer, self._local = writer, local
        self._cache, self._progress = cache, progress

    def state(self) -> State:
        return read_state(self.writer.store)

    def add(self, drafts: Sequence[tuple[Batch, Path]]) -> Growth:
        """Each batch comes with the folder of its claims. They are finished together."""
        finished, batches = self.state().batches, [batch for batch, _ in drafts]
        for batch, claims in drafts:
            with whole_folder(self._cache / "claims" / batch.checksum) as folder:
                for part in claims.iterdir():
                    shutil.copyfile(part, folder / part.name)
        change = self._difference(finished, finished + batches)
        is_imported = self._import(change.new, batches)
        for batch, claims in drafts:
            if not is_imported:
                self.writer.write("ingest/begin_batch", batch=asdict(batch) | {"state": STAGING})
            for part in sorted(claims.iterdir()):
                self.writer.write(
                    "ingest/put_claims", name=batch.name, part=part.name, parquet=part.read_bytes()
                )
        if not is_imported:
            self._set_state(batches, LOADING, finished)
            projection.apply(change, False, self.writer, self._progress)
        grown = growth(change.old, change.new, batches[-1].name)
        self._set_state(batches, FINISHED, finished + batches)
        self._prune()
        return grown

    def _import(self, evidence: Evidence, batches: list[Batch]) -> bool:
        """The importer makes a whole new store, so it is for a local graph with nothing in it."""
        store, server = self.writer.store, self._local
        if (
            server is None
            or store.read("ingest/count_others")[0]["others"]
            or not offline.is_worthwhile(evidence)
        ):
            return False
        with (
            self._progress("Importing into Neo4j", None),
            offline.imported(evidence, server, batches, self.state().changes) as data,
        ):
            if data is None:
                return False
            self.writer.unlock()
            server.take(data)
        create(store)  # before the lock, since a new constraint waits for open transactions
        self.writer.lock()
        if len(self.state().unfinished) != len(batches):
            raise ServerError("Another command wrote to this graph meanwhile. Try again.")
        return True

    def undo(self, name: str) -> Batch:
        batch = self.state().batch(name)
        self._remove([batch])
        return batch

    def clear_abandoned(self) -> None:
        if unfinished := self.state().unfinished:
            self._remove(unfinished)

    def _remove(self, batches: list[Batch]) -> None:
        state = self.state()
        rest = [batch for batch in state.batches if batch not in batches]
        if batches[0].state == IMPORTING:
            while self.writer.write("ingest/delete_imported")[0]["deleted"]:
                pass
        elif batches[0].state != STAGING:
            change = self._difference(state.everything, rest)
            self._set_state(batches, LOADING, rest)
            projection.apply(change, batches[0].state == LOADING, self.writer, self._progress)
            self._set_state(batches, STAGING, rest)
        for batch in batches:
            while self.writer.write("ingest/delete_claims", name=batch.name)[0]["deleted"]:
                pass
            self.writer.write("ingest/delete_batch", name=batch.name)
        self._prune()

    def _difference(self, old: list[Batch], new: list[Batch]) -> Difference:
        store, cache = self.writer.store, self._cache

        def cached(batches: list[Batch], build: Callable[[], Evidence]) -> Evidence:
            version = Cache(cache / "versions" / graph_version(batches))
            return version.get(Evidence, claimants(batches), build)

        with self._progress("Working out what changes", None):
            before = cached(old, lambda: sync(store, old, cache))
            folders = [claim_folders(store, some, cache) for some in (old, new)]
            change = difference(cache / "scratch" / "writer", before, *folders)
            # Keeping it spares the next command a sync, and mapping it frees its memory.
            return replace(change, new=cached(new, lambda: change.new))

    def _set_state(self, batches: list[Batch], state: str, finished: list[Batch]) -> None:
        names = [batch.name for batch in batches]
        self.writer.write(
            "ingest/set_state", names=names, state=state, graph_version=graph_version(finished)
        )

    def _prune(self) -> None:
        state = self.state()
        prune(self._cache / "claims", {batch.checksum for batch in state.batches})
        prune(self._cache / "versions", {state.version})


@contextmanager
def ingesting(
    store: Store, cache: Path, progress: Progress, local: LocalServer | None
) -> Iterator[Ingest]:
    """Become the graph's one writer, and clear whatever the last one abandoned."""
    with ExitStack() as held:
        if local:  # the server's own lock does not outlast the restart that an import needs
            with progress("Waiting for any other command", None):
                held.enter_context(FileLock(local.folder / "writer.lock"))
        ingest = Ingest(held.enter_context(writing(store, progress)), cache, progress, local)
        shutil.rmtree(cache / "scratch" / "writer", ignore_errors=True)  # what a killed one left
        ingest.clear_abandoned()
        yield ingest
