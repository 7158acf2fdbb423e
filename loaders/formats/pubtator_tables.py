"""PubTator's bulk tables: the old ones with a header, and PubTator3's entities and relations."""

import re
from functools import lru_cache, partial

import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import annotated, cells, citation
from lbdgraph.loaders.formats.annotated import Relation
from lbdgraph.loaders.formats.delimited import Header, blocks
from lbdgraph.loaders.formats.records import parsed
from lbdgraph.options import Reading
from lbdgraph.spelling import column_key

_TYPE = "(?:CellLine|Chemical|Disease|Gene|Species|(?:DNA|Protein)?Mutation|SNP|Variant)"
_ENTITY_ROW = re.compile(rf"\d+\t{_TYPE}\t[^\t]*\t[^\t]*\t[^\t]*\t*$")
_RELATION_ROW = re.compile(rf"\d+\t\w+\t{_TYPE}\|[^\t]*\t{_TYPE}\|")
_OLD_TYPES = {"ncbigene": "Gene", "taxid": "Species", "components": "Variant"}
_COLUMNS = ["pmid", "type", "id", "mentions", "resource"]
_ENTITY = pa.struct({"type": pa.string(), "ids": pa.list_(pa.string())})
_entity = lru_cache(1 << 17)(annotated.entity)


def recognises(file: Input, options: Reading) -> bool:
    first = next((line for line in file.head if line.strip()), "")
    return bool(_header(first) or _ENTITY_ROW.match(first) or _RELATION_ROW.match(first))


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    first = next((line for line in file.head if line.strip()), "")
    if _RELATION_ROW.match(first):
        _relations(file, batch)
    elif keys := _header(first):
        # The old tables of chemicals and of diseases differ only in their names.
        named = (
            kind for kind in ("Chemical", "Disease") if f"{kind.lower()}2" in file.name.lower()
        )
        kind = _OLD_TYPES.get(keys[1], next(named, "")) if len(keys) == 4 else None
        _mentions(file, Header(file.head.index(first) + 1, "\t", keys), kind, batch)
    else:
        _mentions(file, Header(0, "\t", _COLUMNS), None, batch)


def _mentions(file: Input, header: Header, kind: str | None, batch: BatchWriter) -> None:
    """`kind` is the type of all, in a table that has no column for it."""
    names = [name for name in _COLUMNS if name != "type" or kind is None]
    parse = _entity if kind is None else partial(_entity, kind)
    for block in blocks(file, header, names, batch):
        documents = block.column("pmid", citation.pmid)
        found = block.columns(names[1:-2], lambda *spelt: vars(parse(*spelt)), _ENTITY)
        types, ids = found.flatten()
        texts = block.column("mentions", lambda cell: cells.name(cell.partition("|")[0]))
        batch.skipped[annotated.NO_ID] += pc.equal(ids.value_lengths(), 0).true_count
        block.describe(ids, type=pc.if_else(pc.equal(types, ""), None, types))
        block.claim("mentions", concept=ids, document=documents, text=texts)


def _relations(file: Input, batch: BatchWriter) -> None:
    lines = (line for line in file.numbered_lines() if line[1].strip())
    for document, stated in parsed(file, lines, _relation, batch):
        annotated.count_relation(stated, batch)
        for subject in stated.subject.ids:
            for object_ in stated.object.ids:
                annotated.claim_relation(stated, subject, object_, document, None, batch)


def _header(line: str) -> list[str]:
    keys = [column_key(cell) for cell in line.split("\t")] if line[:4].upper() == "PMID" else []
    return keys if len(keys) in (4, 5) and keys[-2:] == ["mentions", "resource"] else []


def _relation(line: str) -> tuple[str, Relation]:
    if len(fields := line.rstrip().split("\t")) != 4:
        raise ValueError(f"it has {len(fields)} fields, not 4")
    pmid, name, *ends = fields
    one, other = (_entity(*end.partition("|")[::2]) for end in ends)
    return citation.pmid(pmid), annotated.relation(name, one, other)
