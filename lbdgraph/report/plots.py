"""The figures of the two papers, drawn from an evaluation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from lbdgraph.errors import one_of
from lbdgraph.evaluation.cases import Replay
from lbdgraph.evaluation.held_out import Rediscovery
from lbdgraph.evaluation.time_slice import Evaluation

FORMATS = ("png", "svg", "pdf")
_MARKS = {"sub": ("s", "#0072b2"), "sup": ("P", "#009e73"), "max": ("^", "#e69f00")}
_DEFAULT = "#d55e00"


def check(path: Path) -> None:
    """Before the work, so that a slip does not waste it."""
    one_of(FORMATS, path.suffix.lstrip("."), "format of plot")
    path.parent.stat()


def draw(rows: Sequence[Any], path: Path) -> None:
    drawers: dict[type, Any] = {Rediscovery: _rediscovery, Evaluation: _time_slice, Replay: _cases}
    drawers[type(rows[0])](rows).savefig(path, dpi=130)


def _time_slice(rows: Sequence[Evaluation]) -> Figure:
    rows = sorted(rows, key=lambda row: row.map)
    figure = Figure(figsize=(8, 1.5 + 0.22 * len(rows)), layout="constrained")
    panel = figure.subplots()
    errors = [[max(r.map - r.map_low, 0) for r in rows], [max(r.map_high - r.map, 0) for r in rows]]
    colours = [_DEFAULT if row.scorer == row.baseline else _MARKS["sub"][1] for row in rows]
    panel.barh([row.scorer for row in rows], [row.map for row in rows], xerr=errors, color=colours)
    panel.axvline(rows[0].chance.map, color="black", linestyle=":", label="chance")
    panel.set(
        xlabel=f"MAP (%) over {rows[0].queries:,} queries, with its 95% interval", ymargin=0.01
    )
    panel.legend(frameon=False, loc="lower right")
    return figure


def _cases(rows: Sequence[Replay]) -> Figure:
    rows = [row for row in rows if row.kind == "all"]
    figure = Figure(figsize=(8, 1.5 + 0.25 * len(rows)), layout="constrained")
    panel = figure.subplots()
    for row in rows:
        places = [case.rank for case in row.cases if case.rank]
        panel.scatter(
            places,
            [f"{row.scorer} ({row.discovery})"] * len(places),
            color=_MARKS["sub"][1],
            alpha=0.6,
        )
    panel.set(xlabel="Rank of each case's answer", xscale="log", xlim=(0.8, None))
    return figure


def _rediscovery(rows: Sequence[Rediscovery]) -> Figure:
    """Cohen et al.'s figures 1 (binary) and 2 (complex), with the default beside each."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True, sharey=True)
    for panels, space in zip(grid, ("binary", "complex")):
        for panel, cues in zip(panels, ("collective", "individual")):
            for row in rows:
                if row.scorer == "default" or row.scorer.startswith(f"{space} {cues}"):
                    name = row.scorer.split()[-1]
                    marker, colour = _MARKS.get(name, ("", _DEFAULT))
                    returned, found = [p.returned for p in row.curve], [p.found for p in row.curve]
                    label = name.upper() if marker else name
                    panel.plot(
                        returned, found, marker=marker, markersize=4, color=colour, label=label
                    )
            panel.set_title(f"{space.capitalize()} space, {cues} cues")
            panel.grid(alpha=0.3)
            if panel.lines:
                panel.legend(frameon=False)
    figure.supxlabel("Mean candidates returned for a source")
    figure.supylabel(f"Answers rediscovered, of {rows[0].held_out:,}")
    return figure
