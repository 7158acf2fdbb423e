"""SemRep's output: full fielded, plain or XML. Only predications are read, which all three have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lbdgraph import spelling
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.records import Element, parsed, xml_elements, xml_root
from lbdgraph.options import Reading

_FIELDED = re.compile(r"SE\|[^|]*\|[^|]*\|\w*\|\d+\|(text|entity|relation)\|")
_PLAIN = re.compile(r"(\S+)\.(?:ti|ab|tx)\.\d+([ |])(.*)")
_CITATION = "----- Citation "

Argument = list[
    tuple[str, str | None, list[str]]
]  # id, name, types: several if genes are ambiguous


@dataclass(frozen=True)
class Predication:
    document: str | None
    sentence: str | None
    subject: Argument
    predicate: str
    object: Argument


def recognises(file: Input, options: Reading) -> bool:
    return xml_root(file) == "SemRepAnnotation" or any(
        _FIELDED.match(line)
        or line.startswith(_CITATION)
        or ("|relation|" in line and _PLAIN.match(line))
        for line in file.head
    )


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    if xml_root(file):
        utterances = parsed(file, xml_elements(file, ["Document"]), _from_xml, batch)
    else:
        utterances = parsed(file, _lines(file, batch), _LineParser().parse, batch)
    for found in (one for some in utterances for one in some):
        if not (found.subject and found.object):
            batch.skipped["predications of something with no id"] += 1
            continue
        batch.read["predications"] += 1
        for id_, name, types in found.subject + found.object:
            batch.describe(id_, label=name, type=types)
        for subject, *_ in found.subject:
            for object_, *_ in found.object:
                batch.row(
                    "predications",
                    subject=subject,
                    predicate=found.predicate,
                    object=object_,
                    document=found.document,
                    sentence=found.sentence,
                )


def _lines(file: Input, batch: BatchWriter) -> Iterator[tuple[int, str]]:
    for number, line in file.numbered_lines():
        if re.match(r"\[\d+\]: .*ERROR", line):
            batch.skipped["error lines of SemRep's own"] += 1
        elif line.strip() and not line.startswith(_CITATION):
            yield number, line


class _LineParser:
    """A sentence stands above its predications."""

    sentence: str | None = None

    def parse(self, line: str) -> list[Predication]:
        f = line.split("|")
        if f[0] == "SE" and len(f) > 6:
            if f[5] == "text":
                self.sentence = "|".join(f[8:])
            elif f[5] == "relation":
                _need(f, 41)
                return [
                    _predication(f[1], self.sentence, f[8:14], f[22], f[23] == "negation", f[28:34])
                ]
            return []
        if not (plain := _PLAIN.fullmatch(line.replace("|", " |", 1)) and _PLAIN.fullmatch(line)):
            raise ValueError("it is not a line of SemRep's")
        if plain[2] == " ":
            self.sentence = plain[3]
        elif f[1] == "relation":
            _need(f, 15)
            return [_predication(plain[1], self.sentence, f[2:8], f[8], False, f[9:15])]
        return []


def _need(fields: list[str], count: int) -> None:
    if len(fields) != count:
        raise ValueError(f"it has {len(fields)} fields, and a relation has {count}")


def _from_xml(document: Element) -> list[Predication]:
    entities = {entity.get("id"): entity for entity in document.iter("Entity")}

    def argument(element: Element) -> list[str]:
        entity = entities[element.get("entityID")]
        said = {**entity.attrib, **element.attrib}
        return [
            said.get(name, "")
            for name in ("cui", "name", "semtypes", "relSemType", "entrezID", "entrezName")
        ]

    return [
        _predication(
            document.get("id").removeprefix("D"),
            found.getparent().get("text"),
            argument(found.find("Subject")),
            found.find("Predicate").attrib["type"],
            found.get("negated") == "true",
            argument(found.find("Object")),
        )
        for found in document.iter("Predication")
    ]


def _predication(
    document: str,
    sentence: str | None,
    subject: Sequence[str],
    predicate: str,
    negated: bool,
    object_: Sequence[str],
) -> Predication:
    name = spelling.predicate(re.sub(r"\((SPEC|INFER)\)", "", predicate))
    return Predication(
        # Free text has a file's name or zeros for its id, and each of its sentences stands alone.
        f"PMID:{int(document)}" if re.fullmatch(r"0*[1-9][0-9]{0,17}", document) else None,
        cells.text(sentence or ""),
        _argument(*subject),
        spelling.NEGATED + name.removeprefix(spelling.NEGATED) if negated else name,
        _argument(*object_),
    )


def _argument(cui: str, name: str, types: str, used: str, genes: str, symbols: str) -> Argument:
    # The text formats call every protein a gene and every group of people human; XML does not.
    kinds = sorted((set(types.split(",")) - {"gngm", "humn"} | {used}) - {""})
    if cui:
        return [(cells.concept(cui, "UMLS"), cells.name(name), kinds)]
    names = symbols.split(",") + [""] * len(genes)
    return [
        (cells.concept(gene, "NCBIGene"), cells.name(symbol), kinds)
        for gene, symbol in zip(genes.split(","), names)
        if gene.isdigit()
    ]
