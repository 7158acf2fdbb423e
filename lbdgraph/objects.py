"""Concepts and documents as py2neo objects, for notebooks. Install lbdgraph[objects] for it.

py2neo is no longer maintained, so nothing else depends on this module. It is for reading: what is
pushed through it belongs to no batch, and lbdgraph does not see it.
"""

from collections.abc import Sequence

import py2neo
from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository

from lbdgraph.cypher import cypher
from lbdgraph.graph import Graph
from lbdgraph.report.graphs import statements_of
from lbdgraph.results import Discovery


class Concept(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id, name, symbol, synonyms, types, count = (Property() for _ in range(6))
    mentioned_in = RelatedFrom("Document", "MENTIONS")


class Document(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id, year, title, sentences, retracted = (Property() for _ in range(5))
    mentions = RelatedTo("Concept", "MENTIONS")


def repository(graph: Graph) -> Repository:
    """As in repository(graph).get(Concept, "MESH:D008881")."""
    return Repository.wrap(_connect(graph))


def subgraph(graph: Graph, found: Sequence[Discovery]) -> py2neo.Subgraph | None:
    """The nodes and relationships on an answer's paths; None if it has no path."""
    statements = [list(key) for key in statements_of(found)]
    return _connect(graph).run(cypher("discover/draw"), statements=statements).to_subgraph()


def _connect(graph: Graph) -> py2neo.Graph:
    login = graph.login()
    # py2neo's routing predates Neo4j 5, so it speaks to the one server.
    uri = login.uri.replace("neo4j", "bolt", 1) if login.uri.startswith("neo4j") else login.uri
    return py2neo.Graph(uri, auth=(login.username, login.password or ""), name=login.database)
