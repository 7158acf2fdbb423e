"""LION's graph files (Pyysalo et al. 2019): dated links with ready-made weights."""

import re
from functools import partial

import pyarrow as pa

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.options import Reading

_METRICS = {name: name for name in ("count", "jaccard", "npmi", "scp", "chi2", "llr")} | {
    "doccount": "doc-count",
    "studentt": "t-test",
}
_MARKS = (":ID,", ",:ID", ":LABEL", "_YEAR:INT")


def recognises(file: Input, options: Reading) -> bool:
    return _header(file) is not None


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    found = _header(file)
    if found is None:
        raise InputError(file.name, "it has no header with :ID, or :START_ID and :END_ID.")
    header, names = found
    concept = partial(cells.concept, namespace=options.namespace)
    for block in blocks(file, header, names, batch):
        if "startid" in names:
            _edges(block, block.column("startid", concept), block.column("endid", concept))
        elif "text" not in names:
            batch.read["rows of meta.csv, which says nothing that the others do not"] += 1
        else:
            ids = block.column("oid" if "oid" in block else "id", concept)
            kind = block.column("type" if "type" in block else "label", cells.types)
            block.describe(ids, id="", name=block.column("text", cells.name), type=kind)


def _header(file: Input) -> tuple[Header, list[str]] | None:
    """With its names less their import types, as in year:int. :TYPE has no name but its type."""
    for header in possible_headers(file):
        names = [
            re.sub("^metric|(?<=.)(int|long|float|double|string)$", "", name)
            for name in header.names
        ]
        line = file.head[header.line - 1].upper()
        if {"startid", "endid"} <= set(names) or any(word in line for word in _MARKS):
            return header, names
    return None


def _edges(block: Block, ones: pa.Array, others: pa.Array) -> None:
    years = block.column("year", cells.year, pa.int16())
    block.claim("predications", subject=ones, predicate="CO_OCCURS_WITH", object=others, year=years)
    for column, metric in _METRICS.items():
        if column in block:
            values = block.column(column, cells.numbers, pa.list_(pa.float64()))
            block.reject(years.is_null(), "its weights need a year to start from.")
            block.claim(
                "weights", subject=ones, object=others, metric=metric, year=years, by_year=values
            )
