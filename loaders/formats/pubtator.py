"""PubTator's text format: a title, an abstract, then a line for each mention and relation."""

import re

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import annotated, cells
from lbdgraph.loaders.formats.annotated import Annotated, Mention
from lbdgraph.loaders.formats.records import parsed
from lbdgraph.options import Reading

_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")


def recognises(file: Input, options: Reading) -> bool:
    return any(
        (found := _PASSAGE.match(line)) and found[2] == "t" and " " not in found[1]
        for line in file.head[:10]
    )


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    documents: list[Annotated] = []  # the one being read, and the one just finished
    lines = (line for line in file.numbered_lines() if line[1].strip())
    for _ in parsed(file, lines, lambda line: _add(line, documents), batch):
        if len(documents) > 1:
            annotated.claim(documents.pop(0), batch)
    for last in documents:
        annotated.claim(last, batch)


def _add(line: str, documents: list[Annotated]) -> None:
    passage, fields = _PASSAGE.fullmatch(line), [field.strip() for field in line.split("\t")]
    document = cells.documents(passage[1] if passage else fields[0])
    if passage and passage[2] == "t" and document:
        documents.append(Annotated(document, [(0, passage[3])]))
    elif not passage and len(fields) < 4:
        raise ValueError("it is not a title, an abstract, a mention or a relation")
    elif not documents or document != documents[-1].document:
        raise ValueError("its PMID is not that of the title above it")
    elif passage:
        offset, text = documents[-1].passages[-1]
        # Spaces that an editor adds to the title would push mentions into the sentence before.
        documents[-1].passages.append((offset + len(text.rstrip()) + 1, passage[3]))
    elif fields[1].isdigit():
        if len(fields) < 5 or not fields[2].isdigit():
            raise ValueError("a mention has a PMID, start, end, text, type and id")
        _, start, end, text, kind, spelt = [*fields, ""][:6]
        documents[-1].mentions.append(
            Mention(int(start), int(end), text, annotated.entity(kind, spelt), spelt)
        )
    else:
        ends = documents[-1].entity(fields[2]), documents[-1].entity(fields[3])
        documents[-1].relations.append(annotated.relation(fields[1], *ends))
