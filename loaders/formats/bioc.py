"""BioC, in JSON and XML, as PubTator3 and its corpora write it."""

from typing import Any

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import annotated, cells, citation
from lbdgraph.loaders.formats.annotated import Annotated, Entity, Mention
from lbdgraph.loaders.formats.records import Element, json_objects, parsed, xml_elements, xml_root
from lbdgraph.options import Reading

Part = dict[str, Any]
_ENDS = [("role1", "role2"), ("entity1", "entity2"), ("Chemical", "Disease")]


def recognises(file: Input, options: Reading) -> bool:
    is_json = file.start.lstrip().startswith(("{", "["))
    return xml_root(file) == "collection" or (
        is_json and ('"passages"' in file.start or '"PubTator3"' in file.start)
    )


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    if xml_root(file):
        documents = parsed(
            file, xml_elements(file, ["document"]), lambda e: _document(_as_json(e)), batch
        )
    else:
        documents = parsed(file, json_objects(file, "PubTator3|documents"), _document, batch)
    for document in documents:
        annotated.claim(document, batch)


def _as_json(element: Element) -> Part:
    part: Part = {"infons": {infon.get("key"): infon.text for infon in element.iterfind("infon")}}
    part |= {name: element.findtext(name) for name in ("id", "offset", "text")}
    part["locations"] = [location.attrib for location in element.iterfind("location")]
    for name in ("passage", "sentence", "annotation", "relation"):
        part[f"{name}s"] = [_as_json(inner) for inner in element.iterfind(name)]
    return part


def _text(value: Any) -> str:
    """JSON can hold any type here, and half a surrogate pair."""
    return "" if value is None else str(value).encode(errors="replace").decode()


def _document(part: Part) -> Annotated:
    passages = [
        inner for passage in part["passages"] for inner in passage.get("sentences") or [passage]
    ]
    first = next((passage.get("infons") or {} for passage in part["passages"]), {})
    # In a full text the document's own id can be its PMC number.
    document = cells.documents(
        _text(part.get("pmid") or first.get("article-id_pmid") or part["id"])
    )
    if document is None:
        raise ValueError("a document needs an id")
    found = Annotated(
        document,
        [(int(passage["offset"]), _text(passage.get("text"))) for passage in passages],
        [_mention(one) for passage in passages for one in passage.get("annotations") or ()],
        year=citation.publication_year(_text(part.get("date") or first.get("year"))),
    )
    for infons in (
        one["infons"] for holder in (part, *passages) for one in holder.get("relations") or ()
    ):
        if ends := next((pair for pair in _ENDS if pair[0] in infons), None):
            one, other = (_end(infons[end], found) for end in ends)
            name, score = (
                infons.get("relation") or infons["type"],
                cells.number(_text(infons.get("score"))),
            )
            found.relations.append(annotated.relation(_text(name), one, other, score))
    return found


def _mention(part: Part) -> Mention:
    infons, place = part["infons"], part["locations"][0]
    spelt, start = _text(infons.get("identifier") or infons.get("MESH")), int(place["offset"])
    entity = annotated.entity(_text(infons["type"]), spelt)
    return Mention(
        start,
        start + int(place["length"]),
        _text(part.get("text")),
        entity,
        spelt,
        cells.name(_text(infons.get("name"))),
    )


def _end(value: Any, document: Annotated) -> Entity:
    if isinstance(value, dict):
        return annotated.entity(_text(value["type"]), _text(value.get("identifier")))
    return document.entity(_text(value))
