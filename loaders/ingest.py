"""Load and undo batches, so that a crash at any point leaves the whole batch or none of it."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from lbdgraph import spelling
from lbdgraph.cache import Cache, prune, whole_folder
from lbdgraph.errors import LbdgraphError
from lbdgraph.inputs import files_in
from lbdgraph.loaders import projection
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.facts import Database, derive, scratch_database
from lbdgraph.loaders.formats import read_file
from lbdgraph.loaders.formats.options import ReadOptions
from lbdgraph.loaders.sync import claim_folders, evidence_arrays
from lbdgraph.progress import Progress
from lbdgraph.snapshot.evidence import CROWD, Evidence
from lbdgraph.store import Batch, State, Store, Writer, read_state, writing
from lbdgraph.store.state import FINISHED, LOADING, STAGING, graph_version


@dataclass(frozen=True)
class Draft:
    """A batch that has been read and checked, and is not in Neo4j yet."""

    folder: Path
    checksum: str
    files: list[Path]
    rows: dict[str, int]
    notes: list[str]


@dataclass(frozen=True)
class Loaded:
    """What a load read, and what it added to the graph."""

    batch: str
    read: dict[str, int]
    added: dict[str, int]
    notes: list[str] = field(default_factory=list)


@contextmanager
def read_batch(
    paths: Sequence[Path], options: ReadOptions, symmetric: Iterable[str], progress: Progress
) -> Iterator[Draft]:
    files = files_in(paths)
    if not files:
        raise LbdgraphError("There are no files to load.")
    try:
        symmetric = [spelling.predicate(name) for name in symmetric]
    except ValueError as error:
        raise LbdgraphError(f"--symmetric: {error}.") from None
    with tempfile.TemporaryDirectory(prefix="lbdgraph-") as folder:
        batch, notes = BatchWriter(Path(folder)), []
        with progress("Reading", len(files)) as advance:
            for path in files:
                notes += [
                    f"Passed over {name}: not a known format."
                    for name in read_file(path, options, batch)
                ]
                advance(1)
        checksum = batch.close(symmetric)
        rows = {
            t: batch.claims[t] for t in ("predications", "mentions", "descriptions", "documents")
        }
        yield Draft(Path(folder), checksum, files, rows, notes)


class Ingest:
    """The writer of one graph. Use `ingesting` to get it."""

    def __init__(self, writer: Writer, cache: Path, progress: Progress) -> None:
        self.writer = writer
        self._cache, self._progress = cache, progress

    def state(self) -> State:
        return read_state(self.writer.store)

    def load(self, draft: Draft, name: str | None) -> Loaded:
        finished = self.state().batches
        for batch in finished:
            if batch.checksum == draft.checksum and name in (None, batch.name):
                return Loaded(
                    batch.name, draft.rows, {}, [f'This is already loaded, as "{batch.name}".']
                )
        batch = Batch(
            name=_batch_name(name, draft.files[0], {batch.name for batch in finished}),
            state=STAGING,
            checksum=draft.checksum,
            loaded=datetime.now(UTC).isoformat(timespec="seconds"),
            files=[file.name for file in draft.files],
            **draft.rows,
        )
        with whole_folder(self._cache / "claims" / batch.checksum) as folder:
            shutil.copytree(draft.folder, folder, dirs_exist_ok=True)
        with self._change(finished, [*finished, batch], interrupted=False) as (database, write):
            self.writer.write("ingest/begin_batch", batch=asdict(batch))
            for part in sorted(draft.folder.iterdir()):
                self.writer.write(
                    "ingest/put_claims", name=batch.name, part=part.name, parquet=part.read_bytes()
                )
            self._set_state(batch, LOADING, finished)
            write()
            added, notes = _growth(database)
            self._set_state(batch, FINISHED, [*finished, batch])
        self._prune()
        return Loaded(batch.name, draft.rows, added, draft.notes + notes)

    def undo(self, name: str) -> Batch:
        state = self.state()
        batch = state.batch(name)
        self._remove(batch, [other for other in state.batches if other is not batch])
        return batch

    def clear_abandoned(self) -> None:
        state = self.state()
        for batch in state.unfinished:
            self._remove(batch, state.batches)

    def _remove(self, batch: Batch, rest: list[Batch]) -> None:
        if batch.state != STAGING:
            with self._change([*rest, batch], rest, interrupted=batch.state == LOADING) as (
                _,
                write,
            ):
                self._set_state(batch, LOADING, rest)
                write()
                self._set_state(batch, STAGING, rest)
        while self.writer.write("ingest/delete_claims", name=batch.name)[0]["deleted"]:
            pass
        self.writer.write("ingest/delete_batch", name=batch.name)
        self._prune()

    @contextmanager
    def _change(
        self, old: list[Batch], new: list[Batch], interrupted: bool
    ) -> Iterator[tuple[Database, Callable[[], None]]]:
        """Work out the difference between two sets of batches. Yields the call that writes it."""
        with scratch_database(self._cache / "scratch") as database:
            with self._progress("Working out what changes", None):
                for schema, batches in {"earlier": old, "later": new}.items():
                    derive(database, schema, claim_folders(self.writer.store, batches, self._cache))
                steps = projection.plan(database, "earlier", "later", interrupted)
                # The facts are at hand, which spares the next command a sync.
                models = Cache(self._cache / "versions" / graph_version(new))
                models.get(Evidence, None, lambda: evidence_arrays(database, "later"))
            yield database, lambda: projection.apply(database, steps, self.writer, self._progress)

    def _set_state(self, batch: Batch, state: str, finished: list[Batch]) -> None:
        self.writer.write(
            "ingest/set_state", name=batch.name, state=state, graph_version=graph_version(finished)
        )

    def _prune(self) -> None:
        state = self.state()
        prune(self._cache / "claims", {batch.checksum for batch in state.batches})
        prune(self._cache / "versions", {state.version})


@contextmanager
def ingesting(store: Store, cache: Path, progress: Progress) -> Iterator[Ingest]:
    """Become the graph's one writer, and clear whatever the last one abandoned."""
    with writing(store, progress) as writer:
        ingest = Ingest(writer, cache, progress)
        ingest.clear_abandoned()
        yield ingest


def _batch_name(asked: str | None, file: Path, taken: set[str]) -> str:
    if asked is None:
        stem = re.sub(r"(\.[A-Za-z]\w{0,4})+$", "", file.name) or file.name
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        return next(name for name in names if name not in taken)
    if asked in taken:
        raise LbdgraphError(
            f'A batch with other contents is already called "{asked}".\n'
            "Nothing was loaded. Choose another name, or undo that batch first."
        )
    if not asked.strip() or len(asked) > 200:
        raise LbdgraphError("A batch's name has 1 to 200 characters. Nothing was loaded.")
    return asked


def _growth(database: Database) -> tuple[dict[str, int], list[str]]:
    def growth(rows: str) -> int:
        return projection.count(database, f"later.{rows}") - projection.count(
            database, f"earlier.{rows}"
        )

    added = {kind: growth(f"shown_{kind}") for kind in projection.NODES + projection.RELATIONSHIPS}
    notes = []
    if (crowded := growth("shown_documents WHERE crowded")) > 0:
        notes.append(
            f"Documents with over {CROWD} concepts make no co-occurrences: {crowded:,} here."
        )
    if (joined := growth("identity") - added["concepts"]) > 0:
        notes.append(f"Ids joined to another concept, by name, letter case or same_as: {joined:,}.")
    return added, notes
