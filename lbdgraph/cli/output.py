"""Rows as a table, JSON or CSV."""

import csv
import json
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import Any

lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

from lbdgraph.cli.terminal import harmless, note
from lbdgraph.flat import flat
from lbdgraph.results import Rows
from lbdgraph.spelling import inert


class Output(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def show(rows: Rows[Any], output: Output, draw: Callable[[Any], None] | None = None) -> None:
    """`draw` replaces the plain table, for rows that read better another way."""
    if output is Output.json:
        print(json.dumps(rows.to_dicts(), indent=2))
    elif output is Output.csv:
        _write_csv([flat(row) for row in rows.to_dicts()])
    elif rows:
        (draw or (lambda rows: table([flat(row) for row in rows.to_dicts()])))(rows)
    sys.stdout.flush()
    for text in rows.notes:
        note(text)


def table(rows: list[dict[str, Any]]) -> None:
    filled = [
        name for name in _columns(rows) if any(row.get(name) not in (None, "") for row in rows)
    ]
    numeric = {
        name for row in rows for name, value in row.items() if isinstance(value, int | float)
    }
    grid = Table(
        *(
            Column(name, justify="right" if name in numeric else "left", overflow="fold")
            for name in filled
        ),
        box=None,
        pad_edge=False,
    )
    for row in rows:
        grid.add_row(*(Text(_cell(row.get(name))) for name in filled))
    Console(width=None if sys.stdout.isatty() else 10_000).print(grid)


def number(value: float) -> str:
    return (
        f"{value:.2f}"
        if abs(value) >= 10
        else f"{value:.4f}"
        if abs(value) >= 1e-3
        else f"{value:.2g}"
    )


def _cell(value: Any) -> str:
    return "" if value is None else number(value) if isinstance(value, float) else harmless(value)


def _columns(rows: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _write_csv(rows: list[dict[str, Any]]) -> None:
    if rows:
        writer = csv.DictWriter(sys.stdout, _columns(rows), lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)


def _inert(value: Any) -> Any:
    return inert(harmless(value)) if isinstance(value, str) else value
