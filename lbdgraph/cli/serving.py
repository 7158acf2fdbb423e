"""Commands about the server, and the demo that sets one up."""

from dataclasses import asdict
from typing import Annotated

from typer import Context, Option

from lbdgraph.cli import discoveries
from lbdgraph.cli.options import Format, GraphName, Top, opened
from lbdgraph.cli.output import Output, show
from lbdgraph.cli.terminal import harmless, note
from lbdgraph.results import Rows, Status


def demo(
    context: Context, top: Top = 10, output: Format = Output.table, graph: GraphName = None
) -> None:
    """Load real data into a graph of its own, and replay a discovery.

    Example: lbdgraph demo
    """
    from lbdgraph import demo as script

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
    for name, value in fields.items():
        if value is not None:
            print(harmless(f"{name.replace('_', ' '):<12}{value}"))
