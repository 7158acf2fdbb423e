"""The figures of the two papers, drawn from an evaluation."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from lbdgraph.errors import one_of
from lbdgraph.evaluation.held_out import Rediscovery

FORMATS = ("png", "svg", "pdf")
_MARKS = {"sub": ("s", "#0072b2"), "sup": ("P", "#009e73"), "max": ("^", "#e69f00")}
_DEFAULT = "#d55e00"


def check(path: Path) -> None:
    """Before the work, so that a slip does not waste it."""
    one_of(FORMATS, path.suffix.lstrip("."), "format of plot")
    path.parent.stat()


def rediscovery(rows: Sequence[Rediscovery], path: Path) -> None:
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
    figure.savefig(path, dpi=130)
