"""The errors lbdgraph raises. Each message says what is wrong and what to do next."""

from collections.abc import Collection


class LbdgraphError(Exception):
    """Anything a user can put right."""


class InputError(LbdgraphError):
    """A file cannot be loaded as it is."""

    def __init__(self, file: str, problem: str, line: int | None = None) -> None:
        self.where = file if line is None else f"{file}, line {line}"
        super().__init__(f"{self.where}: {problem}\nNothing was loaded.")
        self.file, self.problem, self.line = file, problem, line


class ConceptError(LbdgraphError):
    """Typed text names no concept, or several."""


class ServerError(LbdgraphError):
    """Neo4j cannot be fetched, started or reached, or has refused a request."""


def one_of(choices: Collection[str], value: str, what: str) -> str:
    """The choice that `value` spells, in any letter case."""
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise LbdgraphError(f'There is no {what} "{value}". Choose from: {", ".join(choices)}.')


def at_least(least: int, **values: float | None) -> None:
    for name, value in values.items():
        if value is not None and value < least:
            raise LbdgraphError(f"--{name.replace('_', '-')} must be {least} or more, not {value}.")
