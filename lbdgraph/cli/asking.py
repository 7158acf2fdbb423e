"""Commands that ask a graph something."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from lbdgraph.cli import discoveries
from lbdgraph.cli.options import AsOf, Format, GraphName, Top, Types, opened, taking
from lbdgraph.cli.output import Output, show
from lbdgraph.options import (
    SCORERS,
    Analogy,
    Cues,
    Keeping,
    Method,
    Novelty,
    Scope,
    Sources,
    Steering,
)
from lbdgraph.results import Rows

Concept = Annotated[str, Argument(help="A concept's id, name or synonym.")]


def find(
    context: Context,
    text: Annotated[str, Argument(help="Part of an id, name or synonym.")],
    type: Types = None,
    top: Top = 20,
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """List concepts, with their ids, types and counts of documents.

    Example: lbdgraph find migr
    """
    with opened(context, graph) as the_graph:
        show(the_graph.find(text, type=type or (), top=top), output)


@taking(Scope, Sources, Steering, Novelty, Method, Cues, Analogy, Keeping)
def discover(
    context: Context,
    source: Annotated[str | None, Argument(help="A concept's id, name or synonym.")] = None,
    target: Annotated[str | None, Argument(help="Give one to ask through what.")] = None,
    top: Top = 20,
    paths: Annotated[int, Option(metavar="N", help="Paths to show for each target.")] = 3,
    scorer: Annotated[str, Option(metavar="NAME", help=f"One of: {SCORERS}")] = "default",
    cypher: Annotated[
        bool, Option("--cypher", help="Print a query that draws the answer.")
    ] = False,
    output: Format = Output.table,
    graph: GraphName = None,
    **options: Any,
) -> None:
    """Rank what might be linked to SOURCE, or what links it to TARGET, with the papers behind it.

    Example: lbdgraph discover 'migraine disorders' --as-of 1987 --type elii
    """
    with opened(context, graph) as the_graph:
        rows = the_graph.discover(source, target, top=top, paths=paths, scorer=scorer, **options)
    if cypher:
        print(the_graph.draw(rows), end="")
        rows, output = Rows([], rows.notes), Output.table
    show(rows, output, discoveries.draw)


@taking(Scope)
def evidence(
    context: Context,
    one: Concept,
    other: Concept,
    top: Top = 0,
    output: Format = Output.table,
    graph: GraphName = None,
    **options: Any,
) -> None:
    """List the documents for and against a link, oldest first.

    Example: lbdgraph evidence 'migraine disorders' serotonin
    """
    with opened(context, graph) as the_graph:
        show(the_graph.evidence(one, other, top=top, **options), output)


def similar(
    context: Context,
    concept: Concept,
    by: Annotated[str, Option(help="line or psi.")] = "line",
    as_of: AsOf = None,
    type: Types = None,
    top: Top = 20,
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """List the concepts whose vectors are nearest, linked or not.

    Example: lbdgraph similar aspirin --by psi
    """
    with opened(context, graph) as the_graph:
        show(the_graph.similar(concept, by=by, as_of=as_of, type=type or (), top=top), output)
