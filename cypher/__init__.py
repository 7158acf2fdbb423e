"""Every query lbdgraph runs, one to a file."""

from functools import cache
from importlib.resources import files


@cache
def cypher(name: str) -> str:
    """The text of a query, such as "discover/statements"."""
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
