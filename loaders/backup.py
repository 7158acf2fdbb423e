"""A backup is the batches' claims and the models' settings, in a zip. They make all else."""

import json
import re
import shutil
import tempfile
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path

from lbdgraph.errors import InputError, LbdgraphError
from lbdgraph.loaders.claims import checksum
from lbdgraph.session import Session
from lbdgraph.store import Batch
from lbdgraph.store.state import FORMAT

_CONTENTS = "lbdgraph.json"


def back_up(session: Session, path: Path) -> list[Batch]:
    if path.exists():
        raise LbdgraphError(f"{path} exists. Choose another name: a backup never replaces a file.")
    state = session.state()
    session.require(state)
    contents = {
        "format": FORMAT,
        "batches": [asdict(batch) for batch in state.batches],
        "models": {kind: model.settings for kind, model in state.models.items()},
    }
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        with zipfile.ZipFile(Path(scratch, "draft"), "w") as archive:
            archive.writestr(_CONTENTS, json.dumps(contents, indent=2))
            for folder in {folder for _, folder in session.claims(state)}:
                for part in sorted(folder.iterdir()):
                    archive.write(part, f"{folder.name}/{part.name}")
        Path(scratch, "draft").rename(path)
    return state.batches


def restore(session: Session, path: Path) -> list[Batch]:
    with tempfile.TemporaryDirectory(prefix="lbdgraph-") as scratch:
        try:
            drafts, models = _unpack(path, Path(scratch))
        except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError) as error:
            raise InputError(
                str(path), f"it is damaged, or is no backup of lbdgraph's ({error})."
            ) from None
        with session.writing() as ingest:
            if ingest.state().batches:
                raise LbdgraphError(
                    "This graph is not empty. Nothing was changed. Restore into another, with "
                    "--graph."
                )
            ingest.add(drafts)
            for kind, settings in models.items():
                ingest.writer.write("vectors/begin", kind=kind, settings=json.dumps(settings))
            return ingest.state().batches


def _unpack(path: Path, scratch: Path) -> tuple[list[tuple[Batch, Path]], dict[str, object]]:
    with zipfile.ZipFile(path) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("it was packed again")
        contents = json.loads(archive.read(_CONTENTS))
        if contents["format"] > FORMAT:
            raise InputError(str(path), "a newer lbdgraph made it. Upgrade lbdgraph.")
        for name in filter(
            re.compile(r"[0-9a-f]{64}/\w+-\d+\.parquet").fullmatch, archive.namelist()
        ):
            (scratch / name).parent.mkdir(exist_ok=True)
            with archive.open(name) as packed, (scratch / name).open("wb") as part:
                shutil.copyfileobj(packed, part)
    folders, batches = (
        {folder.name: folder for folder in scratch.iterdir()},
        [Batch(**batch) for batch in contents["batches"]],
    )
    if not batches or any(checksum(folders[batch.checksum]) != batch.checksum for batch in batches):
        raise ValueError("a batch does not match its checksum")
    return [(batch, folders[batch.checksum]) for batch in batches], dict(contents["models"])
