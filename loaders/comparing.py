"""Say what one batch adds to the others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lbdgraph.loaders.facts import Database, count, derive, run_script, scratch_database
from lbdgraph.results import Change, Rows
from lbdgraph.snapshot.evidence import CROWD

Folders = Sequence[tuple[str, Path]]  # each batch's name and claims, in the order of loading


@dataclass(frozen=True)
class Growth:
    added: dict[str, int]
    had: dict[str, int]  # evidence that other batches hold too
    notes: list[str]


@contextmanager
def comparing(scratch: Path, earlier: Folders, later: Folders) -> Iterator[Database]:
    """A database with the facts of each, in schemas of those names."""
    with scratch_database(scratch) as database:
        derive(database, "earlier", earlier)
        derive(database, "later", later)
        yield database


def growth(database: Database, name: str) -> Growth:
    def more(rows: str) -> int:
        return count(database, f"later.{rows}") - count(database, f"earlier.{rows}")

    def shared(table: str) -> int:
        query = (
            f"SELECT count(*) FROM later.{table} WHERE ? IN batches AND list_unique(batches) > 1"
        )
        return database.execute(query, [name]).fetchall()[0][0]

    tables = {
        "concepts": "concept",
        "documents": "document",
        "predications": "evidence",
        "mentions": "mention",
    }
    added, notes = {kind: more(table) for kind, table in tables.items()}, []
    if (crowded := more("document WHERE crowded")) > 0:
        notes.append(
            f"Documents with over {CROWD} concepts make no co-occurrences: {crowded:,} here."
        )
    if (joined := more("identity WHERE claimed <> id")) > 0:
        notes.append(f"Ids joined to another concept, by name, letter case or same_as: {joined:,}.")
    if (undated := more("document WHERE year IS NULL AND id LIKE 'PMID:%'")) > 0:
        notes.append(
            f"PMIDs with no year, which --as-of leaves out: {undated:,}. `load --dates` looks "
            "them up."
        )
    return Growth(added, {"predications": shared("evidence"), "mentions": shared("mention")}, notes)


def changes(database: Database, top: int) -> Rows[Change]:
    run_script(database, "changes")
    tally = database.sql("SELECT change[3:], count(*) FROM changes GROUP BY change ORDER BY change")
    summary = "; ".join(f"{kind}: {number:,}" for kind, number in tally.fetchall())
    rows = database.execute(
        """SELECT * REPLACE (change[3:] AS change) FROM changes c
        ORDER BY c.change, abs(documents) DESC, subject, predicate, object LIMIT ?""",
        [top or None],
    )
    return Rows(
        (Change(*row) for row in rows.fetchall()),
        [f"{summary or 'The other batches hold all that it does'}."],
    )
