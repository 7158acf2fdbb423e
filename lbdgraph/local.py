"""The graphs on this machine."""

import shutil

from lbdgraph import places
from lbdgraph.errors import LbdgraphError
from lbdgraph.results import LocalGraph, Rows
from lbdgraph.server import LocalServer


def graphs() -> Rows[LocalGraph]:
    """List them, without starting any."""

    def row(server: LocalServer) -> LocalGraph:
        size = sum(path.stat().st_size for path in server.folder.rglob("*") if path.is_file())
        return LocalGraph(
            server.name,
            "running" if server.process() else "stopped",
            round(size / 1e6),
            str(server.folder),
        )

    rows = [row(LocalServer(name)) for name in places.local_graphs()]
    return Rows(rows, [] if rows else ["There are no local graphs."])


def remove(name: str) -> None:
    """Stop a local graph's server and delete all that it holds, for good."""
    if name not in places.local_graphs():
        raise LbdgraphError(f'There is no local graph "{name}". `lbdgraph graphs` lists them.')
    server = LocalServer(name)
    server.stop()
    shutil.rmtree(server.folder)
