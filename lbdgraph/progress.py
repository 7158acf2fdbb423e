"""How long jobs report, without knowing whether there is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
# Called with what is being done and how many steps it has, if that is known.
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]


def ignore(steps: int) -> None:
    """The `Advance` of a job that nobody watches."""


@contextmanager
def silent(job: str, steps: int | None) -> Iterator[Advance]:
    yield ignore
