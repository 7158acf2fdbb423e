"""Read and check what is to be loaded, before anything is written."""

import csv
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from lbdgraph import spelling
from lbdgraph.errors import InputError, LbdgraphError
from lbdgraph.inputs import files_in
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import read_file
from lbdgraph.options import Reading
from lbdgraph.progress import Progress


@dataclass(frozen=True)
class Draft:
    """A batch that is not in Neo4j yet."""

    folder: Path
    checksum: str
    files: list[str]
    claims: dict[str, int]  # as a Batch counts them
    read: dict[str, int]
    skipped: dict[str, int]
    notes: list[str]
    rejects: Path  # empty if there are none

    def keep_rejects(self, name: str) -> Path | None:
        """Copy them to a new file in the working folder."""
        if not self.rejects.stat().st_size:
            return None
        stem = "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in name)[
            :50
        ]
        paths = (Path(f"{stem}.rejects{f'-{n}' * (n > 1)}.csv") for n in count(1))
        return shutil.copyfile(self.rejects, next(path for path in paths if not path.exists()))


@contextmanager
def read_batch(paths: Sequence[Path], options: Reading, progress: Progress) -> Iterator[Draft]:
    files = files_in(paths)
    if not files:
        raise LbdgraphError("There are no files to load.")
    try:
        symmetric = [spelling.predicate(name) for name in options.symmetric]
    except ValueError as error:
        raise LbdgraphError(f"--symmetric: {error}.") from None
    with tempfile.TemporaryDirectory(prefix="lbdgraph-") as scratch:
        folder, rejects, notes = Path(scratch, "claims"), Path(scratch, "rejects"), []
        folder.mkdir()
        with rejects.open("w", encoding="utf-8", errors="replace", newline="") as sink:

            def reject(error: InputError, row: str) -> None:
                header = [["file", "line", "problem", "row"]] * (sink.tell() == 0)
                cells = [error.file, str(error.line), error.problem, row]
                csv.writer(sink).writerows([*header, map(spelling.inert, cells)])

            batch = BatchWriter(folder, reject if options.skip_bad_rows else None)
            with progress("Reading", len(files)) as advance:
                for path in files:
                    notes += read_file(path, options, batch)
                    advance(1)
        checksum = batch.close(symmetric)
        claims = {
            t: batch.claims[t] for t in ("predications", "mentions", "descriptions", "documents")
        }
        claims["records"] = batch.records
        yield Draft(
            folder,
            checksum,
            [file.name for file in files],
            claims,
            dict(+batch.read),
            dict(+batch.skipped),
            notes,
            rejects,
        )
