"""PSI-MI TAB, 2.5 and later, as BioGRID and IntAct write it, with or without a header."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells, interactions
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.options import Reading

_COLUMNS = """id_a id_b other_a other_b aliases_a aliases_b method author publication
    taxon_a taxon_b type database interaction confidence"""
_NEGATIVE = 35
# database:value(text), where quotes may cover bars, colons and brackets.
_ITEM = re.compile(r'("[^"]*"|[^|:"]*):("[^"]*"|[^|(]*)(?:\(("[^"]*"|[^|]*)\))?[^|]*(?:\||$)')
_ENTREZ = "entrez gene/locuslink"


def recognises(file: Input, options: Reading) -> bool:
    return _header(file) is not None


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    header = _header(file)
    if header is None:
        raise InputError(file.name, "its first row does not have MITAB's 15 or more columns.")
    names = _COLUMNS.split() + [
        "negative" if n == _NEGATIVE else str(n) for n in range(15, len(header.names))
    ]
    for block in blocks(file, header, names, batch):
        taxa = [block.column(f"taxon_{side}", _taxon) for side in "ab"]
        one, other = (_interactors(block, side, taxon) for side, taxon in zip("ab", taxa))
        block.skip(pc.or_(one.is_null(), other.is_null()), "rows with one interactor")
        negative = block.column("negative", cells.flag, pa.bool_()).fill_null(False)
        block.claim(
            "predications",
            subject=one,
            predicate=pc.if_else(negative, "NEG_INTERACTS_WITH", "INTERACTS_WITH"),
            object=other,
            document=block.column("publication", _publication),
            year=block.column(
                "author", lambda cell: interactions.author_year(cell.split("|")[0]), pa.int16()
            ),
            system=block.column(
                "method",
                lambda cell: next((text or value for _, value, text in _items(cell)), None),
            ),
            species=interactions.species(block, taxa, options),
            score=block.column("confidence", _score, pa.float64()),
        )


def _header(file: Input) -> Header | None:
    for header in possible_headers(file):
        row = file.head[header.line - 1].split("\t")
        if len(header.names) >= 15 and re.fullmatch("ids?interactora|uida", header.names[0]):
            return header
        if len(row) >= 15 and ":" in row[0] and ("MI:" in row[6] or row[9].startswith("taxid:")):
            return Header(header.line - 1, "\t", [f"column{n}" for n in range(len(row))])
    return None


def _items(cell: str) -> list[list[str]]:
    return [[part.strip('" ') for part in item] for item in _ITEM.findall(cell[:20_000])]


def _value(cell: str, *databases: str) -> str | None:
    return next((value for name, value, _ in _items(cell) if name.lower() in databases), None)


def _taxon(cell: str) -> str | None:
    return interactions.taxon(_value(cell, "taxid") or "")


def _interactors(block: Block, side: str, taxa: pa.Array) -> pa.Array:
    ids = block.column(f"id_{side}", _id)
    symbols = [block.column(f"{column}_{side}", _symbol) for column in ("aliases", "other")]
    block.describe(
        ids,
        symbol=pc.coalesce(*symbols),
        synonym=block.column(f"aliases_{side}", _synonyms),
        species=taxa,
        type=block.column(
            f"id_{side}", lambda cell: "Chemical" if _value(cell, "chebi") else "Gene"
        ),
    )
    return ids


def _id(cell: str) -> str | None:
    if not (items := _items(cell)):
        if cells.text(cell):
            raise ValueError(f'"{cell[:50]}" is not database:id')
        return None
    database, value, _ = items[0]
    namespace = "NCBIGene" if database.lower() == _ENTREZ else re.sub(r"\W", "", database)
    return cells.concept(value, namespace)


def _symbol(cell: str) -> str | None:
    named = (
        value
        for name, value, text in _items(cell)
        if text == "gene name" or (name.lower() == _ENTREZ and not text and not value.isdigit())
    )
    return next(named, None)


def _synonyms(cell: str) -> str | None:
    return (
        "|".join(
            value
            for _, value, text in _items(cell)
            if text in ("gene name synonym", "locus name", "display_short")
        )
        or None
    )


def _publication(cell: str) -> str | None:
    pmids = [
        value for name, value, _ in _items(cell) if name.lower() == "pubmed" and value.isdigit()
    ]
    return cells.documents("|".join(pmids) or _value(cell, "doi") or "")


def _score(cell: str) -> float | None:
    return cells.number(_value(cell, "intact-miscore") or "")
