"""One reader a format. Each has `recognises` and `read`."""

from pathlib import Path
from typing import Protocol

from lbdgraph.errors import InputError, one_of
from lbdgraph.inputs import Input, open_inputs
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import biogrid, lion, table
from lbdgraph.loaders.formats.options import ReadOptions


class Reader(Protocol):
    def recognises(self, file: Input, options: ReadOptions) -> bool: ...
    def read(self, file: Input, options: ReadOptions, batch: BatchWriter) -> None: ...


READERS: dict[str, Reader] = {
    "biogrid": biogrid,
    "lion": lion,
    "table": table,
}  # tried in this order


def read_file(path: Path, options: ReadOptions, batch: BatchWriter) -> list[str]:
    """Read a file into the batch. Returns the members of a zip that were passed over."""
    readers = (
        [READERS[one_of(READERS, options.format, "format")]]
        if options.format
        else list(READERS.values())
    )
    before, passed_over = batch.rows_read, []
    with open_inputs(path) as inputs:
        for file in inputs:
            reader = next((reader for reader in readers if reader.recognises(file, options)), None)
            if reader is None and file.packed:
                passed_over.append(file.name)
            else:
                (reader or readers[-1]).read(file, options, batch)  # the last says what it lacks
    if batch.rows_read == before:
        problem = "no file in it has a known format." if passed_over else "it has no rows to load."
        raise InputError(str(path), problem)
    return passed_over
