"""The local Neo4j: its jars, its settings and its process."""

from lbdgraph.server.process import LocalServer

__all__ = ["LocalServer"]
