"""What differs between two sets of batches, worked out from the documents that they differ in."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from lbdgraph.loaders.facts import (
    Database,
    Folders,
    claims_in,
    count,
    derive,
    identify,
    run_script,
    scratch_database,
)
from lbdgraph.loaders.numbering import evidence_arrays
from lbdgraph.snapshot.evidence import Evidence
from lbdgraph.snapshot.splice import splice

_OF_DOCUMENTS = ("documents", "mentions", "predications", "sentences")


@dataclass(frozen=True, eq=False)
class Difference:
    old: Evidence
    new: Evidence
    touched: pa.Array | None  # the ids of the documents that may differ; None for all


def difference(scratch: Path, old: Evidence, earlier: Folders, later: Folders) -> Difference:
    """`old` is the evidence of the `earlier` batches. One of the two sets holds the other."""
    with scratch_database(scratch) as database:
        if not (earlier and later):
            derive(database, "later", later)
            return Difference(old, evidence_arrays(database), None)
        claims_in(database, "earlier", earlier)
        database.from_arrow(old.identity).create("identity")
        symmetric = pa.table({"predicate": pa.array(old.symmetric, pa.string())})
        database.from_arrow(symmetric).create("symmetric_predicate")
        claims_in(database, "later", later)
        identify(database, later)
        claims_in(database, "differing", sorted(set(earlier) ^ set(later)))
        if partly := not _has_row_ids(database):
            _narrow(database)
        for schema in ("earlier", "later"):
            database.execute(f"USE {schema}")
            run_script(database, "facts")
        database.register("old_wording", old.wording)
        database.execute("""CREATE OR REPLACE TABLE wording AS
            SELECT concept, text, sum(times)::BIGINT AS times FROM (
                FROM old_wording UNION ALL FROM later.wording
                UNION ALL SELECT concept, text, -times FROM earlier.wording
            ) GROUP BY ALL HAVING sum(times) > 0""")
        run_script(database, "concepts")
        part = evidence_arrays(database)
        if not partly:
            return Difference(old, part, None)
        database.execute("USE earlier")
        touched = database.sql("""SELECT id FROM later.d UNION SELECT id FROM document
            UNION SELECT document FROM stated WHERE alone""").to_arrow_table()["id"]
    return Difference(old, splice(old, touched, part), touched.combine_chunks())


def _narrow(database: Database) -> None:
    """Leave the two schemas only the claims of the documents that are touched."""
    run_script(database, "touched")
    for schema in ("earlier", "later"):
        for table in _OF_DOCUMENTS:
            claims = f"'{schema}.all_{table}'"
            # Finding the batches that hold any reads one column, and most batches hold none.
            holding = database.sql(f"SELECT DISTINCT position FROM touched({claims})").fetchall()
            positions = ", ".join(str(position) for (position,) in holding) or "NULL"
            rows = f"FROM touched({claims}) WHERE position IN ({positions})"
            if table == "predications":
                rows += f" UNION ALL FROM touched_alone({claims}, '{schema}.identity')"
            database.execute(f"DROP VIEW {schema}.{table}; CREATE TABLE {schema}.{table} AS {rows}")


def _has_row_ids(database: Database) -> bool:
    """Whether a file names, as a document, the id that a row with no document may be given."""
    return any(
        count(database, f"{schema}.all_{table} WHERE document LIKE 'row:%'")
        for schema in ("later", "differing")
        for table in _OF_DOCUMENTS
    )
