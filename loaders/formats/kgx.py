"""KGX's tables of nodes and edges, in the Biolink model."""

import re

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells, table
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.options import Reading

# A node lists all its ancestors. These say too little to be a type, as do unions of two.
_ABSTRACT = re.compile(
    r"Or[A-Z]|Mixin|^(Biological|Genomic|)Entity$|^(NamedThing|ThingWithTaxon|OntologyClass|PhysicalEssence)$"
)


def recognises(file: Input, options: Reading) -> bool:
    return not options.column and _header(file) is not None


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    header = _header(file)
    if header is None:
        raise InputError(file.name, "KGX needs subject, predicate and object; or id and category.")
    names = [
        "predicate" if name == "edgelabel" and "predicate" not in header.names else name
        for name in header.names
    ]
    for block in blocks(file, header, names, batch):
        (_edges if "subject" in names else _nodes)(block)


def _header(file: Input) -> Header | None:
    for header in possible_headers(file):
        names = set(header.names)
        edges = {"subject", "object"} <= names and names & {"predicate", "edgelabel"}
        marked = names & {"publications", "edgelabel", "providedby"} or "biolink:" in file.start
        if (
            ({"id", "category"} <= names or edges)
            and marked
            and not names & {"pmid", "year", "document"}
        ):
            return header
    return None


def _edges(block: Block) -> None:
    block.claim(
        "predications",
        subject=block.column("subject", cells.concept),
        predicate=table.predicates(block),
        object=block.column("object", cells.concept),
        document=block.column("publications", _papers),
    )


def _nodes(block: Block) -> None:
    block.describe(
        block.column("id", cells.concept),
        id="",
        name=block.column("name", cells.name),
        symbol=block.column("symbol", cells.name),
        synonym=block.column("synonym", cells.name),
        type=block.column("category", _types),
        species=block.column("intaxon", lambda cell: cells.text(cell.removeprefix("NCBITaxon:"))),
    )


def _papers(cell: str) -> str | None:
    """Entries in databases, such as OMIM's, stand among them and are no documents."""
    return cells.documents(
        "|".join(part for part in cell.split("|") if re.match(r"(?i)\s*(pmid|pmc|doi)", part))
    )


def _types(cell: str) -> str | None:
    names = [name.strip().removeprefix("biolink:") for name in cell.split("|")]
    return "|".join([name for name in names if not _ABSTRACT.search(name)] or names[:1]) or None
