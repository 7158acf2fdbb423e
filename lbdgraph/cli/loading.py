"""Commands that change what a graph holds."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Context, Option

from lbdgraph.cli.options import Format, GraphName, Top, opened
from lbdgraph.cli.output import Output, show
from lbdgraph.cli.terminal import harmless, note
from lbdgraph.results import Rows


def load(
    context: Context,
    files: Annotated[list[Path], Argument(help="Files or folders; gzip and zip are opened.")],
    name: Annotated[str | None, Option(help="The batch's name, for undo.")] = None,
    format: Annotated[str | None, Option(help="table or biogrid, if it is not recognised.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="OURS=THEIRS", help="Map a header, as in concept=gene.")
    ] = None,
    namespace: Annotated[
        str | None, Option(help="The prefix for bare ids, such as NCBIGene.")
    ] = None,
    symmetric: Annotated[
        list[str] | None, Option(help="A predicate that has no direction.")
    ] = None,
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """Load files as one batch: all of it, or none.

    Example: lbdgraph load june.tsv.gz --name june
    """
    if not all("=" in pair for pair in column or []):
        raise BadParameter("it should look like concept=gene", param_hint="--column")
    columns = dict(pair.split("=", 1) for pair in column or [])
    with opened(context, graph) as the_graph:
        if the_graph.remote:
            database = the_graph.remote.database or "(default)"
            note(f"Loading into {the_graph.remote.uri}, database {database}.")
        loaded = the_graph.load(
            *files,
            name=name,
            format=format,
            column=columns,
            namespace=namespace,
            symmetric=symmetric or (),
        )

    def draw(_: object) -> None:
        print(harmless(f'Batch "{loaded.batch}"'))
        for heading, counts in {"read": loaded.read, "added": loaded.added}.items():
            listed = ", ".join(
                f"{count:,} {kind.replace('_', '-')}" for kind, count in counts.items() if count
            )
            print(f"  {heading:<6}{listed or 'nothing'}")

    show(Rows([loaded], loaded.notes), output, draw)


def batches(
    context: Context, top: Top = 0, output: Format = Output.table, graph: GraphName = None
) -> None:
    """List the batches, oldest first.

    Example: lbdgraph batches --output json
    """
    with opened(context, graph) as the_graph:
        rows = the_graph.batches()
    show(Rows(rows[: top or None], [] if rows else ["There are no batches."]), output)


def undo(
    context: Context, name: Annotated[str, Argument(help="The batch.")], graph: GraphName = None
) -> None:
    """Take a batch out, as if it had never been loaded.

    Example: lbdgraph undo june
    """
    with opened(context, graph) as the_graph:
        note(f'Undid "{the_graph.undo(name).name}".')
