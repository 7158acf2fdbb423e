"""BioGRID tab2 and tab3. Their first 17 columns mean the same, though the headers vary."""

import re
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.loaders.formats.options import ReadOptions

_COLUMNS = """interaction entrez_a entrez_b biogrid_a biogrid_b systematic_a systematic_b symbol_a
symbol_b synonyms_a synonyms_b system system_type author publication taxon_a taxon_b""".split()  # noqa: SIM905


def recognises(file: Input, options: ReadOptions) -> bool:
    return _header(file) is not None


def read(file: Input, options: ReadOptions, batch: BatchWriter) -> None:
    header = _header(file)
    if header is None:
        raise InputError(file.name, "it has no BioGRID tab2 or tab3 header.")
    for block in blocks(file, header, _COLUMNS + header.names[len(_COLUMNS) :], batch):
        taxa = [block.column(f"taxon_{side}", cells.text) for side in "ab"]
        block.claim(
            "predications",
            subject=_interactors(block, "a", taxa[0]),
            predicate="INTERACTS_WITH",
            object=_interactors(block, "b", taxa[1]),
            document=block.column("publication", cells.pmids),
            year=block.column("author", _year, pa.int16()),
            system=block.column("system", cells.text),
            species=pc.binary_join_element_wise(*taxa, "|"),
        )


def _header(file: Input) -> Header | None:
    start = ["biogridinteractionid", "entrezgeneinteractora"]
    return next(
        (
            h
            for h in possible_headers(file)
            if h.names[:2] == start and len(h.names) >= len(_COLUMNS)
        ),
        None,
    )


def _interactors(block: Block, side: str, taxa: pa.Array) -> pa.Array:
    """Symbols are not keys, and nor are Entrez ids: the parts of a viral polyprotein share one."""
    ids = block.column(f"biogrid_{side}", partial(cells.concept, namespace="BIOGRID"))
    block.describe(
        ids,
        xref=block.column(
            f"entrez_{side}", lambda cell: cells.text(cell) and cells.concept(cell, "NCBIGene")
        ),
        symbol=block.column(f"symbol_{side}", cells.name),
        synonym=block.column(f"synonyms_{side}", cells.name),
        species=taxa,
        type="Gene",
    )
    block.describe(ids, synonym=block.column(f"systematic_{side}", cells.name))
    return ids


def _year(author: str) -> int | None:
    """There is no year column: it ends the author, as in "Li S (2004)"."""
    found = re.search(r"\((\d{4})\)\s*$", author)
    return cells.year(found[1]) if found else None
