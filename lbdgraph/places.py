"""Where lbdgraph keeps things on disk."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from lbdgraph.errors import LbdgraphError


def home() -> Path:
    chosen = os.environ.get("LBDGRAPH_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("lbdgraph", False)


def graph_folder(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", name, re.ASCII):
        raise LbdgraphError(
            f'"{name}" cannot name a graph. Use up to 64 letters, digits, dots, "-" and "_".'
        )
    return home() / "graphs" / name


def local_graphs() -> list[str]:
    return sorted(path.parent.name for path in home().glob("graphs/*/login.json"))


def remote_folder(uri: str, database: str | None) -> Path:
    return home() / "remote" / hashlib.sha256(f"{uri} {database}".encode()).hexdigest()[:16]


def jar_cache() -> Path:
    return user_cache_path("lbdgraph", False) / "jars"
