"""Commands that change what a graph holds, or take it elsewhere."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from lbdgraph.cli.options import Format, GraphName, opened, taking
from lbdgraph.cli.output import Output, show
from lbdgraph.cli.terminal import harmless, note
from lbdgraph.options import Fetching, Reading
from lbdgraph.results import Loaded, Rows


@taking(Reading, Fetching)
def load(
    context: Context,
    files: Annotated[
        list[Path] | None,
        Argument(help="Files or folders, packed or not; - is standard input.", readable=False),
    ] = None,
    name: Annotated[str | None, Option(help="The batch's name, for undo.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, and write nothing.")] = False,
    build: Annotated[bool, Option("--build", help="Then refresh the vectors and ranker.")] = False,
    output: Format = Output.table,
    graph: GraphName = None,
    **options: Any,
) -> None:
    """Load files or a PubMed query as one batch: all of it, or none.

    Example: lbdgraph load june.tsv.gz --name june
    """
    with opened(context, graph) as the_graph:
        if the_graph.remote and not dry_run:
            database = the_graph.remote.database or "(default)"
            note(f"Loading into {the_graph.remote.uri}, database {database}.")
        loaded = the_graph.load(*files or (), name=name, dry_run=dry_run, build=build, **options)
    show(Rows([loaded], loaded.notes), output, _report)


def batches(
    context: Context,
    name: Annotated[str | None, Argument(help="Give one to see what it changed.")] = None,
    top: Annotated[int | None, Option(metavar="N", help="How many rows; 0 gives all.")] = None,
    output: Format = Output.table,
    graph: GraphName = None,
) -> None:
    """List the batches, oldest first; or what one changed, new links first.

    Example: lbdgraph batches june --top 50
    """
    with opened(context, graph) as the_graph:
        show(the_graph.batches(name, top=top), output)


def undo(
    context: Context, name: Annotated[str, Argument(help="The batch.")], graph: GraphName = None
) -> None:
    """Take a batch out, as if it had never been loaded.

    Example: lbdgraph undo june
    """
    with opened(context, graph) as the_graph:
        note(f'Undid "{the_graph.undo(name).name}".')


def backup(
    context: Context,
    file: Annotated[Path, Argument(help="A new zip file.")],
    graph: GraphName = None,
) -> None:
    """Save every batch and the models' settings in one file.

    Example: lbdgraph backup june.zip
    """
    with opened(context, graph) as the_graph:
        note(f"Batches saved in {file}: {len(the_graph.backup(file))}.")


def restore(
    context: Context, file: Annotated[Path, Argument(help="A backup.")], graph: GraphName = None
) -> None:
    """Fill an empty graph from a backup.

    Example: lbdgraph restore june.zip --graph copy
    """
    with opened(context, graph) as the_graph:
        note(
            f"Batches restored: {len(the_graph.restore(file))}. `lbdgraph build` stores the "
            "vectors."
        )


def export(
    context: Context,
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    graph: GraphName = None,
) -> None:
    """Write the graph as CSV tables, which `load` reads back.

    Example: lbdgraph export tables
    """
    with opened(context, graph) as the_graph:
        for file, rows in the_graph.export(folder).items():
            note(f"{folder / file}: {rows:,} rows")


def _report(rows: Rows[Loaded]) -> None:
    (loaded,) = rows
    if loaded.batch is None:
        return
    print(harmless(f'Batch "{loaded.batch}"'))
    for heading, counts in {
        "read": loaded.read,
        "added": loaded.added,
        "already had": loaded.had,
    }.items():
        listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        print(f"  {heading:<13}{listed or 'nothing'}")
    for reason, count in loaded.skipped.items():
        print(harmless(f"  {'skipped':<13}{count:,} {reason}"))
