"""The `lbdgraph` command: a thin layer on the Python API."""

import sys
from typing import Annotated
lazy from importlib.metadata import version

import typer

from lbdgraph.cli import asking, building, judging, loading, serving
from lbdgraph.cli.options import GraphName
from lbdgraph.cli.startup import hurry
from lbdgraph.cli.terminal import note
from lbdgraph.errors import LbdgraphError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="rich")
server = typer.Typer(no_args_is_help=True, help="Start or stop the local Neo4j.")

for command in (
    serving.demo,
    loading.load,
    loading.batches,
    loading.undo,
    loading.backup,
    loading.restore,
    loading.export,
    asking.find,
    building.build,
    asking.discover,
    asking.evidence,
    asking.similar,
    judging.evaluate,
    serving.status,
    serving.browser,
    serving.graphs,
    serving.remove,
):
    app.command()(command)
server.command()(serving.start)
server.command()(serving.stop)
app.add_typer(server, name="server")


def _version(asked: bool) -> None:
    if asked:
        print(f"lbdgraph {version('lbdgraph')}")
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    graph: GraphName = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show it, and stop.")
    ] = False,
) -> None:
    """Literature-based discovery on Neo4j. Start with `lbdgraph demo`."""
    context.obj = graph


def main() -> None:
    hurry()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="lbdgraph")
    except (LbdgraphError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        note("Error: there is too little memory for this graph.")
        sys.exit(1)
