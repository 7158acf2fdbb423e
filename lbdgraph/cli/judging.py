"""The command that judges scorers."""

from typing import Any

from typer import Context

from lbdgraph.cli.options import Format, GraphName, opened, taking
from lbdgraph.cli.output import Output, show, table
from lbdgraph.options import Cues, HeldOut, Judging, Method, Scope, TimeSlice
from lbdgraph.results import Rows


@taking(Scope, Judging, TimeSlice, Method, Cues, HeldOut)
def evaluate(
    context: Context,
    output: Format = Output.table,
    graph: GraphName = None,
    **options: Any,
) -> None:
    """Judge scorers by the links after --as-of, by known --cases, or by a --relation held out.

    Example: lbdgraph evaluate --as-of 2014 --scorer l3 --scorer default
    """
    with opened(context, graph) as the_graph:
        show(the_graph.evaluate(**options), output, _draw)


def _draw(rows: Rows[Any]) -> None:
    records = rows.to_dicts()
    if "cases" in records[0]:
        table([_with_cases(**record) for record in records])
        return
    hidden = dict.fromkeys(["chance", "curve", "baseline"])
    table([*(row | hidden for row in records), {"scorer": "chance", **records[0]["chance"]}])
    if any(row.get("p") for row in records):
        rows.notes.append(f"p is of a paired test of MAP against {records[0]['baseline']}.")


def _with_cases(cases: list[dict[str, Any]], **summary: Any) -> dict[str, Any]:
    ranks = {
        f"case {c['case']}": f"{c['rank']:g} of {c['candidates']:,}" for c in cases if c["rank"]
    }
    return summary | ranks
