"""BioGRID's tab, tab2 and tab3. The last two begin with the same 17 columns."""

import re
from functools import partial

import pyarrow as pa

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells, interactions
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.options import Reading

# By how the header starts.
_COLUMNS = {
    ("biogridinteractionid", "entrezgeneinteractora"): """interaction entrez_a entrez_b biogrid_a
        biogrid_b systematic_a systematic_b symbol_a symbol_b synonyms_a synonyms_b system
        system_type author publication taxon_a taxon_b""",
    ("interactora", "interactorb"): """old_a old_b symbol_a symbol_b synonyms_a synonyms_b system
        author publication taxon_a taxon_b""",
}


def recognises(file: Input, options: Reading) -> bool:
    return _layout(file) is not None


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    layout = _layout(file)
    if layout is None:
        raise InputError(file.name, "it has no header of BioGRID's tab, tab2 or tab3.")
    for block in blocks(file, *layout, batch):
        taxa = [block.column(f"taxon_{side}", interactions.taxon) for side in "ab"]
        block.claim(
            "predications",
            subject=_interactors(block, "a", taxa[0]),
            predicate="INTERACTS_WITH",
            object=_interactors(block, "b", taxa[1]),
            document=block.column("publication", cells.pmids),
            year=block.column("author", interactions.author_year, pa.int16()),
            system=block.column("system", cells.text),
            species=interactions.species(block, taxa, options),
        )


def _layout(file: Input) -> tuple[Header, list[str]] | None:
    for header in possible_headers(file):
        names = _COLUMNS.get((header.names[0], *header.names[1:2]), "").split()  # type: ignore[arg-type]
        if (
            names
            and len(header.names) >= len(names)
            and ("old_a" not in names or "symbol" in header.names[2])
        ):
            return header, names + header.names[len(names) :]
    return None


def _interactors(block: Block, side: str, taxa: pa.Array) -> pa.Array:
    """Symbols are not keys, and nor are Entrez ids: the parts of a viral polyprotein share one."""
    if f"old_{side}" in block:
        ids = block.column(f"old_{side}", _old_id)
    else:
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


def _old_id(cell: str) -> str:
    """ETG and an Entrez id, or else a systematic name."""
    entrez = re.fullmatch(r"ETG(\d+)", cell.strip())
    return f"NCBIGene:{entrez[1]}" if entrez else cells.concept(cell, "LOCUS")
