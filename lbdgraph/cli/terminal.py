"""Text on a terminal. Results go to stdout; progress, notes and errors to stderr."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

lazy from rich import progress as parts
lazy from rich.console import Console

from lbdgraph.progress import Advance, ignore


def harmless(text: object) -> str:
    """Loaded text must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text))


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr)


@cache
def _bars() -> parts.Progress:
    columns = (
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.TaskProgressColumn(),
        parts.TimeElapsedColumn(),
    )
    return parts.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    )


@contextmanager
def progress_bar(job: str, steps: int | None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield ignore
        return
    bars = _bars()
    task = bars.add_task(job, total=steps)
    bars.start()
    try:
        yield lambda done: bars.advance(task, done)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
