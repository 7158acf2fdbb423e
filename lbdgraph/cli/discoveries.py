"""Discoveries for a person to read: each with its signals, its paths and their papers."""

from collections.abc import Iterator
from itertools import groupby

from typer import echo, style

from lbdgraph.cli.output import number
from lbdgraph.cli.terminal import harmless
from lbdgraph.results import Citation, Discovery, Path, Rows, Statement

STATEMENTS_A_STEP = 3


def draw(discoveries: Rows[Discovery]) -> None:
    several = len({found.source for found in discoveries}) > 1
    for source, group in groupby(discoveries, lambda found: found.source):
        if several:
            echo(_styled(f"For {source}", underline=True) + "\n")
        for discovery in group:
            echo("\n".join(_discovery(discovery)) + "\n")


def _discovery(found: Discovery) -> Iterator[str]:
    if found.score is None:
        yield _styled("Direct evidence", bold=True)
    else:
        name = (
            f"{found.symbol} ({found.name})"
            if found.symbol not in (None, found.name)
            else found.name
        )
        details = [*([found.id] if found.id != found.name else []), *found.types]
        heading = _styled(f"{found.rank:>3}  {name}", bold=True) + _styled(
            "  " + ", ".join(details), dim=True
        )
        later = f"  reported later: {_citation(found.reported)}" if found.reported else ""
        yield heading + _styled(later, fg="green")
        signals = [f"{name} {number(value)}" for name, value in found.signals.items()]
        count = [f"{found.path_count:,} paths"] if found.path_count > 1 else []
        flags = _styled("".join(f" [{flag}]" for flag in found.flags), fg="yellow")
        yield f"     score {number(found.score)}{flags}" + "".join(
            f" · {s}" for s in signals + count
        )
    if found.p_value is not None:
        tested = (
            ""
            if found.back_test is None
            else f" · {found.back_test:.2%} of such pairs became links"
        )
        yield f"     p {found.p_value:.2g}{tested}" + _styled(f" · {found.search}", dim=True)
    for statement in found.direct[:STATEMENTS_A_STEP]:
        yield _styled(f"     stated: {statement.predicate}, {_papers(statement)}", fg="yellow")
    for statement in found.against:
        yield _styled(f"     denied: {statement.predicate}, {_papers(statement)}", fg="red")
    for path in found.paths:
        yield from _path(path, named=found.id not in path.ids[1:-1])


def _path(path: Path, named: bool) -> Iterator[str]:
    if named and path.score is not None:
        yield _styled(f"     via {' → '.join(path.names[1:-1])}", fg="cyan") + _styled(
            f"  {number(path.score)}", dim=True
        )
    names = dict(zip(path.ids, path.names))
    for start, step in zip(path.ids, path.steps):
        for statement in step.statements[:STATEMENTS_A_STEP] + step.against:
            ends = [statement.subject, statement.object]
            if statement.predicate == "CO_OCCURS" and ends[0] != start:
                ends.reverse()
            words = f"       {names[ends[0]]} {statement.predicate} {names[ends[1]]}"
            yield _styled(words, fg="red" if statement in step.against else None) + _styled(
                f"  {_papers(statement)}", dim=True
            )
            if sentence := next((c.sentence for c in statement.documents if c.sentence), None):
                yield _styled(f"         “{sentence}”", italic=True)


def _papers(statement: Statement) -> str:
    shown = dict.fromkeys(_citation(c) for c in statement.documents)
    more = statement.count - len({c.document for c in statement.documents})
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def _citation(citation: Citation) -> str:
    document = "no document" if citation.document.startswith("row:") else citation.document
    return f"{document} ({citation.year})" if citation.year else document


def _styled(text: str, **how: str | bool | None) -> str:
    return style(harmless(text), **how) if text.strip() else ""  # type: ignore[arg-type]
