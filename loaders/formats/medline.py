"""MEDLINE text, as PubMed saves it (.nbib), and its digest of one line a record."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells, citation
from lbdgraph.loaders.formats.citation import Record
from lbdgraph.loaders.formats.records import parsed
from lbdgraph.options import Reading

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) *-(?: (.*))?")
_DIGEST = re.compile(r"(\d+)\|(\d{4}|NULL)\|(.*)\|(.*)")  # PMID, year, title, headings or abstract
Fields = defaultdict[str, list[str]]


def recognises(file: Input, options: Reading) -> bool:
    return any(line.startswith("PMID- ") for line in file.head) or _is_digest(file)


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    if _is_digest(file):
        # The last field is an abstract or headings, throughout. Only an abstract ends a sentence.
        indexed = not any(line.rstrip().endswith(".") for line in file.head[:-1] or file.head)
        lines = (numbered for numbered in file.numbered_lines() if numbered[1].strip())
        if not indexed:
            raise InputError(
                file.name,
                "it has abstracts but no MeSH headings, and lbdgraph does not look for concepts "
                "in text.\nLoad those PMIDs with --pubmed and --annotate.",
            )
        records = parsed(file, lines, _digest, batch)
    else:
        records = parsed(file, _tagged(file, batch), _record, batch)
    for record in records:
        citation.claim(record, batch)


def _tagged(file: Input, batch: BatchWriter) -> Iterator[tuple[int, Fields]]:
    start, fields, values = 0, Fields(list), [""]
    for number, line in file.numbered_lines():
        if line.startswith("PMID-"):
            if start:
                yield start, fields
            start, fields = number, Fields(list)
        if line.startswith((" ", "\t")):
            values[-1] += line
        elif found := _FIELD.fullmatch(line):
            values = fields[found[1]]
            values.append(found[2] or "")
        elif line and start:
            batch.reject(
                InputError(file.name, "it is neither a tagged field nor part of one.", number), line
            )
    if start:
        yield start, fields


def _record(fields: Fields) -> Record:
    def tidy(tag: str) -> list[str]:
        return [" ".join(value.split()) for value in fields[tag]]

    return Record(
        citation.pmid(fields["PMID"][0]),
        citation.publication_year(" ".join(fields["DP"] + fields["CTDT"])),
        next(iter(tidy("TI") + tidy("BTI")), None),
        tidy("PT"),
        bool(fields["RIN"]),
        [citation.heading(name.split("/")[0].lstrip("*")) for name in tidy("MH")],
    )


def _is_digest(file: Input) -> bool:
    return bool(file.head and _DIGEST.match(file.head[0]))


def _digest(line: str) -> Record:
    if not (found := _DIGEST.fullmatch(line)):
        raise ValueError("it is not a PMID, year, title and headings, joined by bars")
    pmid, year, title, headings = found.groups()
    names = filter(None, (cells.text(headings) or "").split(";"))
    return Record(
        citation.pmid(pmid),
        cells.year(year),
        cells.text(title),
        headings=[citation.heading(name) for name in names],
    )
