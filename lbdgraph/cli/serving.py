"""Commands about the server, and the demo that sets one up."""

import sys
import webbrowser
from dataclasses import asdict
from typing import Annotated
from urllib.parse import urlencode

from typer import Argument, Context, Option, confirm

import lbdgraph
from lbdgraph.cli import discoveries
from lbdgraph.cli.options import Format, GraphName, Top, opened
from lbdgraph.cli.output import Output, show
from lbdgraph.cli.terminal import harmless, note
from lbdgraph.results import Rows, Status
lazy from lbdgraph import demo as script


def demo(
    context: Context, top: Top = 10, output: Format = Output.table, graph: GraphName = None
) -> None:
    """Load real data into a graph of its own, and replay a discovery.

    Example: lbdgraph demo
    """
    name = graph or context.obj or script.GRAPH
    with opened(context, name) as the_graph:
        rows, state = script.demo(the_graph, top), the_graph.status()
    rows.notes += [
        f"\nBrowser: {state.browser}\nThe password is in {state.login_file}",
        f"Next: lbdgraph discover 'Marfan syndrome' --graph {name}",
    ]
    show(rows, output, discoveries.draw)


def status(context: Context, output: Format = Output.table, graph: GraphName = None) -> None:
    """Show the server, what it holds, and whether the stored vectors are current.

    Example: lbdgraph status --graph demo
    """
    with opened(context, graph) as the_graph:
        show(Rows([the_graph.status()]), output, _draw)


def browser(
    context: Context,
    open_: Annotated[bool, Option("--open/--no-open", help="Open it in a web browser.")] = True,
    graph: GraphName = None,
) -> None:
    """Open the graph in Neo4j Browser, and say how to log in and get the library of queries.

    Example: lbdgraph browser --graph demo
    """
    with opened(context, graph) as the_graph:
        details, login_file = the_graph.browser(), the_graph.status().login_file
    # A password goes to a person at a terminal, never into a pipe or a log.
    shown = details.password if sys.stdout.isatty() else login_file and f"in {login_file}"
    _fields(asdict(details) | {"password": shown})
    note("Drop the favourites and the style onto Browser's page, one at a time.")
    if open_ and details.address and sys.stdout.isatty():
        tour = urlencode({"cmd": "play", "arg": details.tour.removeprefix(":play ")})
        webbrowser.open(f"{details.address}&{tour}")


def graphs(output: Format = Output.table) -> None:
    """List the graphs on this machine.

    Example: lbdgraph graphs
    """
    show(lbdgraph.graphs(), output)


def remove(
    name: Annotated[str, Argument(help="A local graph.")],
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a local graph, for good.

    Example: lbdgraph remove demo
    """
    if yes or confirm(
        f'Delete the graph "{harmless(name)}" and all its batches?', abort=True, err=True
    ):
        lbdgraph.remove(name)
        note("Removed.")


def start(
    context: Context,
    bolt_port: Annotated[int | None, Option(help="For drivers; any free one by default.")] = None,
    http_port: Annotated[int | None, Option(help="For Browser; any free one by default.")] = None,
    graph: GraphName = None,
) -> None:
    """Start the local Neo4j. Other commands do this when they need it.

    Example: lbdgraph server start --http-port 7474
    """
    with opened(context, graph) as the_graph:
        _draw(Rows([the_graph.start_server(bolt_port=bolt_port, http_port=http_port)]))


def stop(context: Context, graph: GraphName = None) -> None:
    """Stop the local Neo4j. Its graph is kept.

    Example: lbdgraph server stop --graph demo
    """
    with opened(context, graph) as the_graph:
        note("Stopped." if the_graph.stop_server() else "It was not running.")


def _draw(rows: Rows[Status]) -> None:
    fields = asdict(rows[0])
    for kind, state in fields.pop("models").items():
        fields[kind] = state if state == "current" else "outdated: run `lbdgraph build`"
    _fields(fields)


def _fields(fields: dict[str, object]) -> None:
    for name, value in fields.items():
        if value is not None:
            print(harmless(f"{name.replace('_', ' '):<12}{value}"))
