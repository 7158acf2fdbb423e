"""Literature-based discovery on Neo4j.

with lbdgraph.connect() as graph:
    graph.load("mentions.tsv")
    graph.discover("migraine disorders", as_of=1987).to_frame()
"""

from lbdgraph.errors import ConceptError, InputError, LbdgraphError, ServerError
from lbdgraph.login import Login
lazy from lbdgraph.graph import Graph, connect
lazy from lbdgraph.local import graphs, remove

__all__ = [
    "ConceptError",
    "Graph",
    "InputError",
    "LbdgraphError",
    "Login",
    "ServerError",
    "connect",
    "graphs",
    "remove",
]
