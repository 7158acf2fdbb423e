"""The options that several commands share, and the graph that they name."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import lbdgraph
from lbdgraph.cli.output import Output
from lbdgraph.cli.terminal import progress_bar

if TYPE_CHECKING:
    from lbdgraph.graph import Graph

GraphName = Annotated[str | None, Option("--graph", metavar="NAME", help="The local graph to use.")]
Format = Annotated[Output, Option("--output", case_sensitive=False, help="How to write the rows.")]
Top = Annotated[int, Option(metavar="N", help="How many rows; 0 gives all.")]
AsOf = Annotated[
    int | None, Option(metavar="YEAR", help="Use only evidence of this year or earlier.")
]
Types = Annotated[
    list[str] | None, Option("--type", help="Keep concepts of this type or group. Repeatable.")
]
Links = Annotated[str, Option(help="What makes a link: stated, co-occurring or all.")]
Aggregate = Annotated[str, Option(help="A path's score from its links: min, avg or max.")]
Accumulate = Annotated[str, Option(help="A target's score from its paths: sum or max.")]
SCORER_HELP = (
    "default; a link metric (jaccard, count, doc-count, scp, npmi, chi2, t-test, llr); "
    "common-neighbours, adamic-adar, resource-allocation, neighbour-jaccard, degree, l3; "
    "line, psi; or cd-2."
)


def opened(context: typer.Context, graph: str | None) -> "Graph":
    """--graph may stand before the command or after it."""
    return lbdgraph.connect(graph or context.obj, progress=progress_bar)
