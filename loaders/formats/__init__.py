"""One reader a format. Each has `recognises` and `read`."""

from pathlib import Path
from typing import Protocol

from lbdgraph.errors import InputError, one_of
from lbdgraph.inputs import Input, open_inputs
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import (
    bioc,
    biogrid,
    kgx,
    lion,
    medline,
    mesh,
    mitab,
    pubmed,
    pubtator,
    pubtator_tables,
    semmeddb,
    semrep,
    table,
)
from lbdgraph.options import Reading


class Reader(Protocol):
    def recognises(self, file: Input, options: Reading) -> bool: ...
    def read(self, file: Input, options: Reading, batch: BatchWriter) -> None: ...


# Tried in this order: a plain table's header is the easiest to mistake.
READERS: dict[str, Reader] = {
    "pubmed": pubmed,
    "medline": medline,
    "mesh": mesh,
    "semrep": semrep,
    "bioc": bioc,
    "semmeddb": semmeddb,
    "pubtator": pubtator,
    "pubtator-table": pubtator_tables,
    "biogrid": biogrid,
    "mitab": mitab,
    "lion": lion,
    "kgx": kgx,
    "table": table,
}


def read_file(path: Path, options: Reading, batch: BatchWriter) -> list[str]:
    """Read a file into the batch. Returns notes on it."""
    readers = list(READERS.values())
    if options.format:
        readers = [READERS[one_of(READERS, options.format, "format")]]
    before, skipped, notes, passed_over = batch.read.total(), batch.skipped.copy(), [], False
    with open_inputs(path) as inputs:
        for file in inputs:
            reader = next((reader for reader in readers if reader.recognises(file, options)), None)
            if reader is None and file.packed:
                notes.append(f"Passed over {file.name}: not a known format.")
                passed_over = True
                continue
            if options.organism and reader not in (biogrid, mitab, None):
                notes.append(
                    f"--organism is for BioGRID and MITAB, so all of {file.name} was read."
                )
            (reader or readers[-1]).read(file, options, batch)  # the last says what it lacks
            if file.bad_bytes:
                notes.append(
                    f"Bytes in {file.name} that are not UTF-8, read as \ufffd: {file.bad_bytes:,}."
                )
    if batch.read.total() == before:
        why = "".join(
            f" Skipped: {n:,} {reason}." for reason, n in (batch.skipped - skipped).items()
        )
        problem = (
            "no file in it has a known format."
            if passed_over and not why
            else "it has no rows to load."
        )
        raise InputError(str(path), problem + why)
    return notes
