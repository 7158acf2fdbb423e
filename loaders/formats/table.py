"""Plain tables, recognised by their header: predications, pairs, mentions, concepts or dates."""

import re
from collections.abc import Callable
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph import spelling
from lbdgraph.errors import InputError, LbdgraphError, one_of
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.block import Block
from lbdgraph.loaders.formats.delimited import Header, blocks, header_cells, possible_headers
from lbdgraph.options import Reading
from lbdgraph.spelling import column_key

_ENDS = {
    "subject": "subject a source concept1 concepta gene1 genea protein1 node1 from head",
    "object": "object b target concept2 conceptb gene2 geneb protein2 node2 to tail",
}
# Each column we read, with the headers that stand for it, the likeliest first.
_HEADERS = {
    **{
        end + part: " ".join(word + suffix for word in words.split() for suffix in suffixes)
        for end, words in _ENDS.items()
        for part, suffixes in {
            "": ["id", "cui", ""],
            "_name": ["name"],
            "_type": ["type", "types", "semtype"],
        }.items()
    },
    "predicate": "predicate relation relationship",
    "negated": "negated",
    "symmetric": "symmetric",
    "metric": "metric",
    "by_year": "byyear",
    "concept": "conceptid concept",
    "pmid": "pmid pmids pubmed pubmedid pubmedids",
    "document": "document documentid doi",
    "year": "year publicationyear pubyear pyear date publicationdate pubdate",
    "sentence": "sentence",
    "sentence_id": "sentenceid",
    "title": "title",
    "publication_type": "publicationtype publicationtypes",
    "retracted": "retracted",
    "system": "system experimentalsystem",
    "species": "species organism",
    "score": "score",
    "id": "id",
    "name": "name conceptname",
    "symbol": "symbol",
    "type": "type types concepttype semtype",
    "synonyms": "synonyms synonym",
    "same_as": "sameas",
    "tree": "tree",
    "generic": "generic",
}
_DESCRIBING = {"name", "symbol", "type", "synonyms", "same_as", "generic"}
# Any other column beside a PMID may hold concepts, and those must not be dropped in silence.
_BESIDE_DATES = {"", "source", "yearsource", "journal", "authors", "doi", "date"}

Kind = Callable[[Block, Callable[[str], str]], None]


def recognises(file: Input, options: Reading) -> bool:
    return _layout(file, options) is not None


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    layout = _layout(file, options)
    if layout is None:
        raise _no_header(file, options)
    header, names, kind = layout
    for name, key in zip(names, header.names):
        if name in _HEADERS and header.names.count(key) > 1:
            raise InputError(file.name, f'two columns are called "{key}".', header.line)
    for block in blocks(file, header, names, batch):
        kind(block, partial(cells.concept, namespace=options.namespace))


def _layout(file: Input, options: Reading) -> tuple[Header, list[str], Kind] | None:
    mapped = {
        one_of(_HEADERS, ours, "column"): column_key(theirs)
        for ours, theirs in (pair.split("=", 1) for pair in options.column)
    }
    if len(set(mapped.values())) < len(mapped):
        raise LbdgraphError("Two --column options name the same header.")
    for header in possible_headers(file):
        names = _name_columns(header.names, mapped)
        if kind := _kind(set(names)):
            return header, names, kind
    return None


def _name_columns(keys: list[str], mapped: dict[str, str]) -> list[str]:
    """Our name for each column; one that we do not read keeps its own, after a "?"."""
    ours = {key: name for name, key in mapped.items() if key in keys}
    for name, headers in _HEADERS.items():
        found = [key for key in headers.split() if key in keys and key not in ours]
        if found and name not in ours.values():
            ours[found[0]] = name
    for end, words in {**_ENDS, "concept": "concept"}.items():  # "subject" beside "subject_id"
        label = "name" if end == "concept" else f"{end}_name"
        if words.split()[0] in set(keys) - set(ours) and label not in ours.values():
            ours[words.split()[0]] = label
    return [ours.get(key, f"?{key}") for key in keys]


def _kind(names: set[str]) -> Kind | None:
    cites = bool(names & {"pmid", "document"})
    if {"subject", "object", "metric", "by_year", "year"} <= names:
        return _weights
    if {"subject", "object"} <= names:
        return _predications
    if "concept" in names and cites:
        return _mentions
    if "id" in names and names & _DESCRIBING and not cites:
        return _concepts
    unread = names - {
        "pmid",
        "document",
        "year",
        "title",
        "retracted",
        "publication_type",
        "subject",
    }
    if (
        cites
        and names & {"year", "title", "retracted", "publication_type"}
        and unread <= {f"?{key}" for key in _BESIDE_DATES}
    ):
        return _dates
    return None


def predicates(block: Block) -> pa.Array:
    names = block.column("predicate", spelling.predicate).fill_null("INTERACTS_WITH")
    if "negated" not in block:
        return names
    negations = pc.replace_substring_regex(names, "^(NEG_)?", spelling.NEGATED, max_replacements=1)
    return pc.if_else(block.column("negated", cells.flag, pa.bool_()), negations, names)


def _weights(block: Block, concept: Callable[[str], str]) -> None:
    years = block.column("year", cells.year, pa.int16())
    block.reject(years.is_null(), "its weights need a year to start from.")
    block.claim(
        "weights",
        **{end: block.column(end, concept) for end in _ENDS},
        metric=block.column("metric", str.lower),
        year=years,
        by_year=block.column("by_year", cells.numbers, pa.list_(pa.float64())),
    )


def _predications(block: Block, concept: Callable[[str], str]) -> None:
    ends, names = {end: block.column(end, concept) for end in _ENDS}, predicates(block)
    if "symmetric" in block:
        marked = block.column("symmetric", cells.flag, pa.bool_())
        plain = pc.replace_substring_regex(names, f"^{spelling.NEGATED}", "")
        block.claim("symmetric_predicates", predicate=pc.if_else(marked, plain, None))
    block.claim(
        "predications",
        **ends,
        predicate=names,
        **_evidence(block),
        system=block.column("system", cells.text),
        species=block.column("species", cells.text),
        score=block.column("score", cells.number, pa.float64()),
    )
    for end, concepts in ends.items():
        block.describe(
            concepts,
            label=block.column(f"{end}_name", cells.name),
            type=block.column(f"{end}_type", cells.types),
        )


def _mentions(block: Block, concept: Callable[[str], str]) -> None:
    concepts, evidence = block.column("concept", concept), _evidence(block)
    block.reject(evidence["document"].is_null(), "a mention needs a document.")
    block.claim("mentions", concept=concepts, **evidence)
    block.describe(concepts, label=block.column("name", cells.name), **_descriptions(block))


def _concepts(block: Block, concept: Callable[[str], str]) -> None:
    concepts = block.column("id", concept)
    same = block.column(
        "same_as",
        lambda cell: "|".join(concept(c) for c in cell.split("|") if cells.name(c)) or None,
    )
    block.describe(
        concepts,
        id="",
        name=block.column("name", cells.name),
        same_as=same,
        species=block.column("species", cells.text),
        tree=block.column("tree", cells.text),
        generic=block.column("generic", lambda cell: "yes" if cells.flag(cell) else None),
        **_descriptions(block),
    )


def _dates(block: Block, concept: Callable[[str], str]) -> None:
    evidence = _evidence(block)
    block.reject(evidence["document"].is_null(), "the document is missing.")
    block.claim("documents", document=evidence["document"], year=evidence["year"])


def _descriptions(block: Block) -> dict[str, pa.Array]:
    return {
        "symbol": block.column("symbol", cells.name),
        "synonym": block.column("synonyms", cells.name),
        "type": block.column("type", cells.types),
    }


def _evidence(block: Block) -> dict[str, pa.Array]:
    """The evidence columns. What the rows say of their documents is claimed on the way."""
    documents = pc.coalesce(
        block.column("pmid", cells.pmids), block.column("document", cells.documents)
    )
    if "title" in block or "retracted" in block or "publication_type" in block:
        retracted = block.column("retracted", cells.flag, pa.bool_()).fill_null(False)
        kinds = block.column(
            "publication_type", lambda cell: cells.text(re.sub(r"\s*[;|]\s*", "|", cell))
        )
        withdrawn = pc.match_substring(kinds, "retracted publication", ignore_case=True)
        retracted = pc.or_(retracted, withdrawn.fill_null(False))
        block.reject(
            pc.and_(retracted, documents.is_null()),
            "it is marked retracted, but names no document.",
        )
        block.claim(
            "documents",
            document=documents,
            title=block.column("title", cells.text),
            retracted=retracted,
            publication_type=kinds,
        )
    return {
        "document": documents,
        "year": block.column("year", cells.year, pa.int16()),
        "sentence": block.column("sentence", cells.text),
        "sentence_id": block.column(
            "sentence_id", lambda cell: cell.removeprefix("#") if cell else None
        ),
    }


def _no_header(file: Input, options: Reading) -> InputError:
    if not "".join(file.read_lines(len(file.head))).strip():  # raises if this is not text
        return InputError(file.name, "it is empty.")
    header = max(possible_headers(file), key=lambda h: sum(map(bool, h.names)), default=None)
    written = header_cells(file.head[header.line - 1].strip(), header.separator) if header else []
    seen = f" Its columns seem to be: {', '.join(written)[:200]}." if written else ""
    return InputError(
        file.name,
        f"its format was not recognised.{seen}\n"
        "A table needs the header subject, predicate, object; or a, b; or concept, pmid; "
        "or id, name; or pmid, year.\n"
        "Map other headers with --column, as in --column concept=gene.",
        header.line if header else None,
    )
