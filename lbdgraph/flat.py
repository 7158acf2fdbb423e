"""Nested records as rows of plain cells, for tables and CSV."""

from typing import Any


def flat(row: dict[str, Any]) -> dict[str, Any]:
    """One cell for each value: nested records get dotted names, and lists are joined."""
    cells: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, dict):
            cells |= {f"{name}.{inner}": cell for inner, cell in flat(value).items()}
        else:
            cells[name] = " | ".join(map(_words, value)) if isinstance(value, list) else value
    return cells


def _words(item: Any) -> str:
    """A path, a statement or any other record in one line."""
    if not isinstance(item, dict):
        return str(item)
    if not item.keys() & {"steps", "predicate"}:
        return " ".join(map(str, item.values()))
    if "steps" in item:
        steps = (
            "; ".join(map(_words, step["statements"] + step["against"])) for step in item["steps"]
        )
        return item["names"][0] + "".join(
            f" -[{step}]- {name}" for step, name in zip(steps, item["names"][1:])
        )
    return " ".join(
        [
            item["predicate"],
            str(item["year"] or "undated"),
            *(c["document"] for c in item["documents"]),
        ]
    )
