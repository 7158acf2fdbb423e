"""What files of molecular interactions have in common: years in authors, and organisms."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.block import Block
from lbdgraph.options import Reading
from lbdgraph.spelling import taxa_of


def author_year(author: str) -> int | None:
    """There is no year column: it ends the author, as in "Li S (2004)"."""
    found = re.search(r"\((\d{4})[a-z]?\)\W*$", author)
    return cells.year(found[1]) if found else None


def taxon(cell: str) -> str | None:
    """A column of numbers with a gap in it is saved as 9606.0."""
    return cells.text(cell.strip().removesuffix(".0"))


def species(block: Block, taxa: list[pa.Array], options: Reading) -> pa.Array:
    """A row's two taxa. With --organism, both must be of it."""
    if options.organism:
        wanted = pa.array(taxa_of(options.organism))
        block.skip(
            pc.invert(pc.and_(*(pc.is_in(side, wanted) for side in taxa))),
            "rows of another organism",
        )
    return pc.coalesce(pc.binary_join_element_wise(*taxa, "|"), *taxa)
