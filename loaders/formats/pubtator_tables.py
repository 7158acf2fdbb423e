"""PubTator's bulk tables: the old ones with a header, and PubTator3's entities and relations."""

import re
from functools import lru_cache, partial

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import annotated, cells, citation
from lbdgraph.loaders.formats.annotated import Entity, Relation
from lbdgraph.loaders.formats.records import parsed
from lbdgraph.options import Reading
from lbdgraph.spelling import column_key

_TYPE = "(?:CellLine|Chemical|Disease|Gene|Species|(?:DNA|Protein)?Mutation|SNP|Variant)"
_ENTITY_ROW = re.compile(rf"\d+\t{_TYPE}\t[^\t]*\t[^\t]*\t[^\t]*$")
_RELATION_ROW = re.compile(rf"\d+\t\w+\t{_TYPE}\|[^\t]*\t{_TYPE}\|")
_OLD_TYPES = {"ncbigene": "Gene", "taxid": "Species", "components": "Variant"}
_entity = lru_cache(1 << 17)(annotated.entity)


def recognises(file: Input, options: Reading) -> bool:
    first = next((line for line in file.head if line.strip()), "")
    return bool(_header(first) or _ENTITY_ROW.match(first) or _RELATION_ROW.match(first))


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    first = next((line for line in file.head if line.strip()), "")
    header = _header(first)
    lines = (
        line
        for line in file.numbered_lines()
        if line[1].strip() and not (header and _header(line[1]))
    )
    if _RELATION_ROW.match(first):
        for document, stated in parsed(file, lines, _relation, batch):
            annotated.count_relation(stated, batch)
            for subject in stated.subject.ids:
                for object_ in stated.object.ids:
                    annotated.claim_relation(stated, subject, object_, document, None, batch)
        return
    # The old tables of chemicals and of diseases differ only in their names.
    named = (kind for kind in ("Chemical", "Disease") if f"{kind.lower()}2" in file.name.lower())
    kind = _OLD_TYPES.get(header[1], next(named, "")) if len(header) == 4 else None
    for document, found, text in parsed(file, lines, partial(_mention, kind=kind), batch):
        batch.read["mentions"] += 1
        batch.skipped[annotated.NO_ID] += not found.ids
        for concept in found.ids:
            batch.describe(concept, type=found.type or None)
            batch.row("mentions", concept=concept, document=document, text=text)


def _header(line: str) -> list[str]:
    keys = [column_key(cell) for cell in line.split("\t")] if line[:4].upper() == "PMID" else []
    return keys if len(keys) in (4, 5) and keys[-2:] == ["mentions", "resource"] else []


def _fields(line: str, count: int) -> list[str]:
    if len(fields := line.split("\t")) != count:
        raise ValueError(f"it has {len(fields)} fields, not {count}")
    return fields


def _relation(line: str) -> tuple[str, Relation]:
    pmid, name, *ends = _fields(line, 4)
    one, other = (_entity(*end.partition("|")[::2]) for end in ends)
    return citation.pmid(pmid), annotated.relation(name, one, other)


def _mention(line: str, kind: str | None) -> tuple[str, Entity, str | None]:
    pmid, *fields, texts, _ = _fields(line, 5 if kind is None else 4)
    return (
        citation.pmid(pmid),
        _entity(fields[0] if kind is None else kind, fields[-1]),
        cells.name(texts.split("|")[0]),
    )
