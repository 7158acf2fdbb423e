"""Literature-based discovery on Neo4j.

with lbdgraph.connect() as graph:
    graph.load("mentions.tsv")
    graph.discover("migraine disorders", as_of=1987).to_frame()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lbdgraph.errors import ConceptError, InputError, LbdgraphError, ServerError
from lbdgraph.login import Login

if TYPE_CHECKING:
    from lbdgraph.graph import Graph, connect
    from lbdgraph.local import graphs, remove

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
_LATE = {"Graph": "graph", "connect": "graph", "graphs": "local", "remove": "local"}


def __getattr__(name: str) -> Any:
    # Late, so that `--help` and the array packages do not wait for the driver.
    if name in _LATE:
        return getattr(import_module(f"lbdgraph.{_LATE[name]}"), name)
    raise AttributeError(name)
