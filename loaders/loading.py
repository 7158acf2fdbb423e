"""A load from start to finish: fetch, read, name, write and report."""

import re
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from lbdgraph.errors import LbdgraphError
from lbdgraph.inputs import STDIN
from lbdgraph.loaders.changes import changes
from lbdgraph.loaders.claims import are_alike
from lbdgraph.loaders.difference import difference
from lbdgraph.loaders.growth import Growth, growth
from lbdgraph.loaders.numbering import no_evidence
from lbdgraph.loaders.reading import Draft, read_batch
from lbdgraph.options import Fetching, Reading, given
from lbdgraph.results import Change, Loaded, Rows
from lbdgraph.session import Session
from lbdgraph.store import Batch, State
from lbdgraph.store.state import STAGING
lazy from lbdgraph.loaders.fetching import fetch


def load(
    session: Session,
    files: Sequence[Path],
    name: str | None,
    reading: Reading,
    fetching: Fetching,
    dry_run: bool,
) -> Loaded:
    if name is not None and (not name.strip() or len(name) > 200):
        raise LbdgraphError("A batch's name has 1 to 200 characters. Nothing was loaded.")
    with tempfile.TemporaryDirectory(prefix="lbdgraph-") as scratch:
        notes: list[str] = []
        if given(fetching):
            fetched, notes = fetch(session, files, reading, fetching, Path(scratch))
            if not (files := [*files, *fetched]):
                return Loaded(None, notes=[*notes, "There is nothing new to load."])
        with read_batch(files, reading, session.progress) as draft:
            notes += draft.notes
            if dry_run:
                return _rehearse(session, draft, name, notes, Path(scratch))
            with session.writing() as ingest:
                state = ingest.state()
                if same := _same(session, draft, name, state):
                    return _report(same.name, draft, None, notes)
                batch = _batch(draft, name, state)
                # Before the load, so that a folder which cannot take them stops it.
                if rejects := draft.keep_rejects(batch.name):
                    notes.append(f"The malformed rows are in {rejects}.")
                return _report(batch.name, draft, ingest.add([(batch, draft.folder)]), notes)


def changed_by(session: Session, name: str, top: int) -> Rows[Change]:
    state = session.state()
    state.batch(name)
    folders, evidence = session.claims(state), session.evidence(state)
    others = [folder for folder in folders if folder[0] != name]
    with tempfile.TemporaryDirectory() as scratch:
        return changes(Path(scratch), difference(Path(scratch), evidence, folders, others), top)


def _rehearse(
    session: Session, draft: Draft, name: str | None, notes: list[str], scratch: Path
) -> Loaded:
    state, notes = session.state(), [*notes, "This was a dry run: nothing was written."]
    if same := _same(session, draft, name, state):
        return _report(same.name, draft, None, notes)
    name, folders = _batch(draft, name, state).name, session.claims(state)
    old = session.evidence(state) if folders else no_evidence()
    new = difference(scratch, old, folders, [*folders, (name, draft.folder)]).new
    return _report(name, draft, growth(old, new, name), notes)


def _same(session: Session, draft: Draft, name: str | None, state: State) -> Batch | None:
    """PubMed's records are loaded again if others have come since, which they may then replace."""
    folders = dict(session.claims(state))
    for batch in reversed(state.batches):
        if name in (None, batch.name) and (
            batch.checksum == draft.checksum or are_alike(folders[batch.name], draft.folder)
        ):
            return batch
        if batch.records and draft.claims["records"] and name is None:
            break
    return None


def _batch(draft: Draft, name: str | None, state: State) -> Batch:
    taken = {batch.name for batch in state.everything}
    if name in taken:
        raise LbdgraphError(
            f'A batch with other contents is already called "{name}".\n'
            "Nothing was loaded. Choose another name, or undo that batch first."
        )
    first = "stdin" if draft.files[0] == STDIN else draft.files[0]
    stem = re.sub(r"(\.[A-Za-z]\w{0,4})+$", "", first) or first
    names = (name or stem + f"-{n}" * (n > 1) for n in count(1))
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Batch(
        next(n for n in names if n not in taken),
        STAGING,
        draft.checksum,
        now,
        draft.files,
        **draft.claims,
    )


def _report(name: str, draft: Draft, grown: Growth | None, notes: list[str]) -> Loaded:
    if grown is None:
        had = {kind: draft.read.get(kind, 0) for kind in ("predications", "mentions")}
        grown = Growth({}, had, [f'This is already loaded, as "{name}".'])
    return Loaded(name, draft.read, grown.added, grown.had, draft.skipped, grown.notes + notes)
