"""The command that builds models."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from lbdgraph.cli.options import Format, GraphName, opened, taking
from lbdgraph.cli.output import Output, show, table
from lbdgraph.options import LineChanges, ModelChanges, PsiChanges, RankerChanges
from lbdgraph.results import Built, Rows


@taking(ModelChanges, PsiChanges, LineChanges, RankerChanges)
def build(
    context: Context,
    model: Annotated[str | None, Argument(help="psi, line or ranker; all if left out.")] = None,
    reset: Annotated[bool, Option("--reset", help="Forget the settings given before.")] = False,
    output: Format = Output.table,
    graph: GraphName = None,
    **settings: Any,
) -> None:
    """Build models ahead of time or with other settings, and store the vectors on the nodes.

    Example: lbdgraph build psi --space complex --max-frequency 100000
    """
    with opened(context, graph) as the_graph:
        show(the_graph.build(model, reset=reset, **settings), output, _draw)


def _draw(rows: Rows[Built]) -> None:
    def words(built: Built) -> str:
        chosen = {name: value for name, value in built.settings.items() if value not in (None, [])}
        return ", ".join(f"{name} {value}" for name, value in chosen.items())

    table([{"model": b.model, "concepts": b.concepts, "settings": words(b)} for b in rows])
