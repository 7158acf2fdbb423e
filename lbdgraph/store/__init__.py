"""The driver, and what is read from and written to Neo4j through it."""

from lbdgraph.store.connection import Store
from lbdgraph.store.state import Batch, Model, State, read_state
from lbdgraph.store.writer import Writer, writer_is_alive, writing

__all__ = ["Batch", "Model", "State", "Store", "Writer", "read_state", "writer_is_alive", "writing"]
