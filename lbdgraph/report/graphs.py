"""An answer as a graph: a Cypher query that draws it, or GraphML for Cytoscape."""

import json
import re
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from lbdgraph.cypher import cypher
from lbdgraph.results import Discovery, Statement

_NODE = {"name": "string", "role": "string", "rank": "int", "score": "double"}
_EDGE = {"interaction": "string", "year": "int", "documents": "int", "evidence": "string"}


def statements_of(found: Sequence[Discovery]) -> dict[tuple[str, str, str], Statement]:
    """Those on its paths, each once, by subject, predicate and object."""
    steps = (step for one in found for path in one.paths for step in path.steps)
    return {
        (s.subject, s.predicate, s.object): s
        for step in steps
        for s in step.statements + step.against
    }


def as_cypher(found: Sequence[Discovery]) -> str:
    """The ids stand in it as literals, since it is for pasting."""
    # JSON's strings are Cypher's, except that Cypher reads \\u before it reads anything else.
    rows = [json.dumps(key).replace("\\\\u", '\\\\" + "u') for key in statements_of(found)]
    return cypher("discover/draw").replace("$statements", "[\n  " + ",\n  ".join(rows) + "\n]")


def as_graphml(found: Sequence[Discovery]) -> str:
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for kind, keys in {"node": _NODE, "edge": _EDGE}.items():
        for name, type_ in keys.items():
            ElementTree.SubElement(
                root, "key", {"id": name, "for": kind, "attr.name": name, "attr.type": type_}
            )
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")

    def add(kind: str, data: dict[str, object], **ends: str) -> None:
        element = ElementTree.SubElement(graph, kind, {k: _legal(v) for k, v in ends.items()})
        for key, value in data.items():
            if value is not None:
                ElementTree.SubElement(element, "data", key=key).text = _legal(str(value))

    for id_, data in dict(_nodes(found)).items():
        add("node", data, id=id_)
    for s in statements_of(found).values():
        evidence = " ".join(dict.fromkeys(c.document for c in s.documents))
        add(
            "edge",
            dict(zip(_EDGE, (s.predicate, s.year, s.count, evidence))),
            source=s.subject,
            target=s.object,
        )
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _nodes(found: Sequence[Discovery]) -> Iterator[tuple[str, dict[str, object]]]:
    """A concept's later entries say more of it than its earlier ones."""
    paths = [path for one in found for path in one.paths]
    for role, places in {
        "intermediate": slice(1, -1),
        "target": slice(-1, None),
        "source": slice(1),
    }.items():
        for path in paths:
            for id_, name in zip(path.ids[places], path.names[places]):
                yield id_, {"name": name, "role": role}
    for one in found:
        role = "intermediate" if one.paths and one.id in one.paths[0].ids[1:-1] else "target"
        yield one.id, dict(zip(_NODE, (one.symbol or one.name, role, one.rank, one.score)))


def _legal(text: str) -> str:
    """XML has no way to write these."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", text)
