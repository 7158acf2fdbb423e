"""Write a first, large load through Neo4j's offline importer, which is far faster than Bolt."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from lbdgraph.loaders.facts import Database, count
from lbdgraph.loaders.projection import NODES, RELATIONSHIPS
from lbdgraph.server import LocalServer
from lbdgraph.store import Batch
from lbdgraph.store.state import FORMAT, IMPORTING

FEWEST_ROWS = 400_000  # below this, restarting the server costs more than it saves
_TYPES = {"VARCHAR": "string", "BOOLEAN": "boolean", "DOUBLE": "double"}  # and otherwise long
_ENDS = {"statements": "Concept", "mentions": "Document", "co_occurrences": "Concept"}
_OPTIONS = [
    "--array-delimiter=U+001F",
    "--skip-bad-relationships=false",
    "--bad-tolerance=0",
    "--normalize-types=false",
]


def is_worthwhile(database: Database) -> bool:
    return (
        sum(count(database, f"later.shown_{kind}") for kind in NODES + RELATIONSHIPS) >= FEWEST_ROWS
    )


@contextmanager
def imported(
    database: Database, server: LocalServer, batches: Sequence[Batch], changes: int
) -> Iterator[Path | None]:
    """A store that shows the facts, with the batches marked as unfinished.

    None if some text has a character that the importer's files cannot hold.
    """
    rows = [asdict(batch) | {"state": IMPORTING, "number": n} for n, batch in enumerate(batches, 1)]
    database.register("new_batches", pa.Table.from_pylist(rows))
    stores = f"""SELECT 'lbdgraph' AS name, {FORMAT} AS format, {changes + 1} AS changes
        UNION ALL SELECT 'lbdgraph-lock', NULL, NULL"""
    tables = [
        (
            "--nodes=Concept=",
            "FROM later.shown_concepts",
            {"id": "id:ID(Concept)", "labels": ":LABEL"},
        ),
        ("--nodes=Document=", "FROM later.shown_documents", {"id": "id:ID(Document)"}),
        ("--nodes=Batch=", "FROM new_batches", {}),
        ("--nodes=Store=", stores, {}),
        *(
            (
                "--relationships=",
                f"FROM later.shown_{kind}",
                {"tail": f":START_ID({start})", "type": ":TYPE", "head": ":END_ID(Concept)"},
            )
            for kind, start in _ENDS.items()
        ),
    ]
    with tempfile.TemporaryDirectory(dir=server.scratch) as scratch:
        home, arguments = Path(scratch), []
        for number, (option, query, special) in enumerate(tables):
            if not _write(database, query, special, home / f"{number}.csv"):
                yield None
                return
            arguments.append(f"{option}{number}.csv")
        yield server.import_offline(home, [*_OPTIONS, *arguments])


def _write(database: Database, query: str, special: dict[str, str], path: Path) -> bool:
    """With the importer's header, which gives each column's type."""
    table, columns, texts = database.sql(query), [], []
    for name, kind in zip(table.columns, map(str, table.types)):
        item, is_list = kind.removesuffix("[]"), kind.endswith("[]")
        header = special.get(name) or f"{name}:{_TYPES.get(item, 'long')}{'[]' * is_list}"
        value = f"""array_to_string("{name}", chr(31))""" if is_list else f'"{name}"'
        if item == "DOUBLE":
            value = f"replace({value}::VARCHAR, 'nan', 'NaN')"
        columns.append(f'{value} AS "{header}"')
        if item == "VARCHAR":
            texts.append(f"""array_to_string("{name}", '')""" if is_list else f'"{name}"')
    if (
        table.filter(f"regexp_matches(concat({', '.join(texts)}), '[\\x00\\n\\r\\x1f]')")
        .limit(1)
        .fetchall()
    ):
        return False
    table.select(", ".join(columns)).write_csv(str(path))
    return True
