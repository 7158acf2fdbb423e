"""Every query lbdgraph runs, one to a file."""

from functools import cache
from importlib.resources import files


@cache
def cypher(name: str, relationship: str = "") -> str:
    """The text of a query, such as "discover/statements", with a type in place of any `TYPE`.

    Given the type as a parameter, Neo4j would read a hub's relationships of every type.
    """
    text = files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    # Cypher decodes \u0060 to a backtick even inside a quoted name.
    quoted = relationship.replace("\\", r"\u005C").replace("`", "``")
    return text.replace("`TYPE`", f"`{quoted}`")
