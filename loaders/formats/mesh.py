"""MeSH descriptors and supplementary concepts: NLM's XML and ASCII files, or a line for each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.records import Element, parsed, xml_elements, xml_root, xml_text
from lbdgraph.options import Reading
from lbdgraph.semantic_types import abbreviation

_LINE = re.compile(r"([CD]\d{6,9})\|([^|]+)\|((?:T\d{3};?)*|NULL)\|\d")  # id, heading, types, class
# Releases since 2016 have no semantic types in their XML, so the tree's branch stands in.
_BRANCHES = {
    "A": "Anatomy",
    "B": "Organism",
    "C": "Disease",
    "D": "Chemical",
    "E": "Procedure",
    "F03": "Disease",
    "G": "Physiology",
    "H": "Occupation",
    "Z": "Place",
}


@dataclass(frozen=True)
class Descriptor:
    id: str
    name: str
    synonyms: list[str]
    types: list[str]
    tree: list[str]


def recognises(file: Input, options: Reading) -> bool:
    start = file.start.lstrip()
    return (
        xml_root(file) in ("DescriptorRecordSet", "SupplementalRecordSet")
        or start.startswith("*NEWRECORD")
        or bool(_LINE.match(start))
    )


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    if xml_root(file):
        found = parsed(
            file, xml_elements(file, ["DescriptorRecord", "SupplementalRecord"]), _from_xml, batch
        )
    elif file.start.lstrip().startswith("*"):
        found = parsed(file, _ascii_records(file), _from_ascii, batch)
    else:
        found = parsed(
            file, (line for line in file.numbered_lines() if line[1].strip()), _from_line, batch
        )
    for descriptor in found:
        branches = {
            kind
            for start, kind in _BRANCHES.items()
            for place in descriptor.tree
            if place.startswith(start)
        }
        types = [*map(abbreviation, descriptor.types)] or sorted(branches)
        batch.describe(
            descriptor.id,
            id="",
            name=descriptor.name,
            synonym=descriptor.synonyms,
            type=types,
            tree=descriptor.tree,
        )
        batch.read["concepts"] += 1


def _descriptor(
    id_: str, name: str, synonyms: list[str], types: list[str], tree: list[str]
) -> Descriptor:
    if not id_ or not name:
        raise ValueError("a record needs an id and a name")
    return Descriptor(cells.concept(id_, "MESH"), name, synonyms, types, tree)


def _from_xml(element: Element) -> Descriptor:
    def texts(path: str) -> list[str]:
        return [text for found in element.iterfind(path) if (text := xml_text(found))]

    prefix = "Descriptor" if element.tag == "DescriptorRecord" else element.tag
    return _descriptor(
        xml_text(element.find(f"{prefix}UI")),
        xml_text(element.find(f"{prefix}Name")),
        texts("ConceptList/Concept/TermList/Term/String"),
        texts("ConceptList/Concept/SemanticTypeList/SemanticType/SemanticTypeUI"),
        texts("TreeNumberList/TreeNumber"),
    )


def _ascii_records(file: Input) -> Iterator[tuple[int, defaultdict[str, list[str]]]]:
    start, fields = 0, defaultdict[str, list[str]](list)
    for number, line in file.numbered_lines():
        if line.startswith("*NEWRECORD"):
            if start:
                yield start, fields
            start, fields = number, defaultdict(list)
        tag, _, value = line.partition(" = ")
        fields[tag].append(value.split("|")[0].strip())
    yield start, fields


def _from_ascii(fields: defaultdict[str, list[str]]) -> Descriptor:
    synonyms = fields["ENTRY"] + fields["PRINT ENTRY"] + fields["SY"]
    return _descriptor(
        "".join(fields["UI"][:1]),
        "".join((fields["MH"] + fields["NM"])[:1]),
        synonyms,
        fields["ST"],
        fields["MN"],
    )


def _from_line(line: str) -> Descriptor:
    if not (found := _LINE.fullmatch(line)):
        raise ValueError("it is not an id, heading, types and class, joined by bars")
    return _descriptor(found[1], found[2], [], re.findall(r"T\d+", found[3]), [])
