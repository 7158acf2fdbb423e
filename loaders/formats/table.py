"""Plain tables, recognised by their header: predications, pairs, mentions, concepts or dates."""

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
from lbdgraph.loaders.formats.delimited import Header, blocks, possible_headers
from lbdgraph.loaders.formats.options import ReadOptions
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
    "concept": "conceptid concept",
    "pmid": "pmid pmids pubmed pubmedid pubmedids",
    "document": "document documentid doi",
    "year": "year publicationyear pubyear pyear date publicationdate pubdate",
    "sentence": "sentence",
    "title": "title",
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
}
_DESCRIBING = {"name", "symbol", "type", "synonyms", "same_as"}
# Any other column beside a PMID may hold concepts, and those must not be dropped in silence.
_BESIDE_DATES = {"", "source", "yearsource", "journal", "authors", "doi", "date"}

Kind = Callable[[Block, Callable[[str], str]], None]


def recognises(file: Input, options: ReadOptions) -> bool:
    return _layout(file, options) is not None


def read(file: Input, options: ReadOptions, batch: BatchWriter) -> None:
    layout = _layout(file, options)
    if layout is None:
        raise _no_header(file, options)
    header, names, kind = layout
    for name, key in zip(names, header.names):
        if name in _HEADERS and header.names.count(key) > 1:
            raise InputError(file.name, f'two columns are called "{key}".', header.line)
    for block in blocks(file, header, names, batch):
        kind(block, partial(cells.concept, namespace=options.namespace))


def _layout(file: Input, options: ReadOptions) -> tuple[Header, list[str], Kind] | None:
    mapped = {
        one_of(_HEADERS, ours, "column"): column_key(theirs)
        for ours, theirs in options.columns.items()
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
    if {"subject", "object"} <= names:
        return _predications
    if "concept" in names and cites:
        return _mentions
    if "id" in names and names & _DESCRIBING and not cites:
        return _concepts
    unread = names - {"pmid", "document", "year", "title", "retracted", "subject"}
    if (
        cites
        and names & {"year", "title", "retracted"}
        and unread <= {f"?{key}" for key in _BESIDE_DATES}
    ):
        return _dates
    return None


def _predications(block: Block, concept: Callable[[str], str]) -> None:
    ends = {end: block.column(end, concept) for end in _ENDS}
    predicates = block.column("predicate", spelling.predicate).fill_null("INTERACTS_WITH")
    if "negated" in block:
        negations = pc.replace_substring_regex(
            predicates, "^(NEG_)?", spelling.NEGATED, max_replacements=1
        )
        predicates = pc.if_else(
            block.column("negated", cells.flag, pa.bool_()), negations, predicates
        )
    block.claim(
        "predications",
        **ends,
        predicate=predicates,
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
        "same_as", lambda cell: "|".join(concept(c) for c in cell.split("|") if cells.name(c))
    )
    block.describe(
        concepts, id="", name=block.column("name", cells.name), same_as=same, **_descriptions(block)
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
    if "title" in block or "retracted" in block:
        retracted = block.column("retracted", cells.flag, pa.bool_())
        block.reject(
            pc.and_(retracted, documents.is_null()),
            "it is marked retracted, but names no document.",
        )
        block.claim(
            "documents",
            document=documents,
            title=block.column("title", cells.text),
            retracted=retracted,
        )
    return {
        "document": documents,
        "year": block.column("year", cells.year, pa.int16()),
        "sentence": block.column("sentence", cells.text),
    }


def _no_header(file: Input, options: ReadOptions) -> InputError:
    if not "".join(file.read_lines(len(file.head))).strip():  # raises if this is not text
        return InputError(file.name, "it is empty.")
    header = max(possible_headers(file), key=lambda h: sum(map(bool, h.names)), default=None)
    seen = f"Its columns seem to be: {', '.join(header.names)[:200]}. " if header else ""
    return InputError(
        file.name,
        f"its format was not recognised. {seen}\n"
        "A table needs the header subject, predicate, object; or a, b; or concept, pmid; "
        "or id, name; or pmid, year.\n"
        "Map other headers with --column, as in --column concept=gene.",
        header.line if header else None,
    )
