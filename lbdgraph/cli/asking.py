"""Commands that ask a graph something."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Context, Option

from lbdgraph.cli import discoveries
from lbdgraph.cli.options import (
    SCORER_HELP,
    Accumulate,
    Aggregate,
    AsOf,
    Format,
    GraphName,
    Links,
    Top,
    Types,
    opened,
)
from lbdgraph.cli.output import Output, show, table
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


def discover(
    context: Context,
    source: Concept,
    target: Annotated[str | None, Argument(help="Give one to ask through what.")] = None,
    as_of: AsOf = None,
    type: Types = None,
    top: Top = 20,
    paths: Annotated[int, Option(metavar="N", help="Paths to show for each target.")] = 3,
    scorer: Annotated[str, Option(help=SCORER_HELP)] = "default",
    aggregate: Aggregate = "min",
    accumulate: Accumulate = "sum",
    links: Links = "all",
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """Rank what might be linked to SOURCE, or what links it to TARGET, with the papers behind it.

    Example: lbdgraph discover 'migraine disorders' --as-of 1987 --type elii
    """
    with opened(context, graph) as the_graph:
        rows = the_graph.discover(
            source,
            target,
            as_of=as_of,
            type=type or (),
            top=top,
            paths=paths,
            scorer=scorer,
            aggregate=aggregate,
            accumulate=accumulate,
            links=links,
        )
    show(rows, output, discoveries.draw)


def evidence(
    context: Context,
    one: Concept,
    other: Concept,
    as_of: AsOf = None,
    links: Links = "all",
    top: Top = 0,
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """List the documents for and against a link, oldest first.

    Example: lbdgraph evidence 'migraine disorders' serotonin
    """
    with opened(context, graph) as the_graph:
        show(the_graph.evidence(one, other, as_of=as_of, links=links, top=top), output)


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


def evaluate(
    context: Context,
    as_of: Annotated[
        int, Option(metavar="YEAR", help="Rank as of this year, and judge by the later ones.")
    ],
    scorer: Annotated[list[str] | None, Option(help=f"Repeatable: {SCORER_HELP}")] = None,
    aggregate: Aggregate = "min",
    accumulate: Accumulate = "sum",
    sample: Annotated[int | None, Option(metavar="N", help="Use N queries, not all.")] = None,
    seed: Annotated[int, Option(help="The seed of the sample.")] = 0,
    links: Links = "all",
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """Measure how well scorers would have foreseen the links that came after a year.

    Example: lbdgraph evaluate --as-of 2014 --scorer l3 --scorer default
    """
    with opened(context, graph) as the_graph:
        rows = the_graph.evaluate(
            as_of=as_of,
            scorer=scorer or "default",
            aggregate=aggregate,
            accumulate=accumulate,
            sample=sample,
            seed=seed,
            links=links,
        )
    show(rows, output, _with_chance)


def _with_chance(rows: Rows[Any]) -> None:
    table(
        [
            *(row | {"chance": None} for row in rows.to_dicts()),
            {"scorer": "chance", **asdict(rows[0].chance)},
        ]
    )
