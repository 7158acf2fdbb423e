"""The command that judges scorers."""

from typing import Any

from typer import Context

from lbdgraph.cli.options import Format, GraphName, opened, taking
from lbdgraph.cli.output import Output, show, table
from lbdgraph.options import Cues, HeldOut, Judging, Method, Scope
from lbdgraph.results import Rows


@taking(Scope, Judging, Method, Cues, HeldOut)
def evaluate(
    context: Context,
    output: Format = Output.table,
    graph: GraphName = None,
    **options: Any,
) -> None:
    """Judge scorers by the links that came after --as-of, or by a --relation that is held out.

    Example: lbdgraph evaluate --as-of 2014 --scorer l3 --scorer default
    """
    with opened(context, graph) as the_graph:
        show(the_graph.evaluate(**options), output, _with_chance)


def _with_chance(rows: Rows[Any]) -> None:
    records = rows.to_dicts()
    table(
        [
            *(row | {"chance": None, "curve": None} for row in records),
            {"scorer": "chance", **records[0]["chance"]},
        ]
    )
