"""The options that several commands share, and the graph that they name."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import lbdgraph
from lbdgraph.cli.output import Output
from lbdgraph.cli.terminal import progress_bar
from lbdgraph.options import Options, flag
lazy from lbdgraph.graph import Graph

GraphName = Annotated[str | None, Option("--graph", metavar="NAME", help="The local graph to use.")]
Format = Annotated[Output, Option("--output", case_sensitive=False, help="How to write the rows.")]
Top = Annotated[int, Option(metavar="N", help="How many rows; 0 gives all.")]
AsOf = Annotated[
    int | None, Option(metavar="YEAR", help="Use only evidence of this year or earlier.")
]
Types = Annotated[
    list[str] | None, Option("--type", help="Keep concepts of this type or group. Repeatable.")
]


def opened(context: typer.Context, graph: str | None) -> Graph:
    """--graph may stand before the command or after it."""
    return lbdgraph.connect(graph or context.obj, progress=progress_bar)


def taking[F: Callable[..., None]](*groups: type[Options]) -> Callable[[F], F]:
    """Spell a command's `**options` out for typer, as the fields of these groups."""

    def decorate(command: F) -> F:
        *own, _ = inspect.signature(command).parameters.values()
        shared = [_parameter(field, group) for group in groups for field in fields(group)]
        command.__signature__ = inspect.Signature(own + shared)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in own + shared}
        return command

    return decorate


def _parameter(field: Field[Any], group: type[Options]) -> inspect.Parameter:
    kind, default, about = field.type, field.default, field.metadata
    if default == ():
        kind, default = list[str] | None, None
    elif about["metavar"] == "FILE":
        kind = Path | None
    option = Option(
        flag(field.name),
        help=about["help"] + " Repeatable." * (field.default == ()),
        metavar=about["metavar"] or "|".join(about["choices"]) or None,
        rich_help_panel=group.__doc__,
    )
    annotation = Annotated[kind, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
