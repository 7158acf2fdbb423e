"""Derive the facts from the claims of a set of batches, in DuckDB."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa

from lbdgraph.errors import LbdgraphError
from lbdgraph.loaders.claims import SCHEMAS
from lbdgraph.loaders.identity import canonical_ids
from lbdgraph.semantic_types import group_of
from lbdgraph.snapshot.evidence import CROWD

Database = duckdb.DuckDBPyConnection

_MACROS = f"""
CREATE TEMP MACRO crowd() AS {CROWD};
CREATE TEMP MACRO distinct_sorted(xs) AS coalesce(list_sort(list_distinct(xs)), []);
CREATE TEMP MACRO merged(xs) AS CASE WHEN xs IS NOT NULL THEN
    array_to_string(distinct_sorted(string_split(array_to_string(xs, '|'), '|')), '|') END;
-- A sentence is known by its words, or else by its id after a character that no text starts with.
CREATE TEMP MACRO sentence_key(words, id) AS coalesce(ltrim(words, chr(1)), chr(1) || id);
CREATE TEMP MACRO sentence_words(key) AS CASE WHEN NOT starts_with(key, chr(1)) THEN key END;
CREATE TEMP MACRO filled(xs, gap) AS CASE WHEN list_count(xs) > 0 THEN
    [coalesce(x, gap) FOR x IN xs] END;
"""


@contextmanager
def scratch_database(folder: Path) -> Iterator[Database]:
    """An empty database that spills into `folder` when memory runs short."""
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=folder) as spill,
        duckdb.connect(config={"temp_directory": spill}) as database,
    ):
        with suppress(duckdb.InvalidInputException):  # as in a notebook without ipywidgets
            database.execute("SET enable_progress_bar = false")
        database.execute("SET preserve_insertion_order = false")
        database.execute("SET max_expression_depth = 100000")  # a view is a union of every batch
        database.execute("SET arrow_large_buffer_size = true")  # or a column holds 2 GB of text
        # The server has its share of the machine too, and DuckDB spills what does not fit.
        database.execute(
            f"SET memory_limit = '{max(psutil.virtual_memory().total // 4 >> 20, 1024)}MiB'"
        )
        database.execute(_MACROS)
        try:
            yield database
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise LbdgraphError(
                f"There is too little disk or memory for this graph: {error}"
            ) from error


def claims_in(database: Database, schema: str, batches: Sequence[tuple[str, Path]]) -> None:
    """Make views of the claims, from each batch's name and folder, in the order of loading."""
    database.execute(f"CREATE SCHEMA {schema}; USE {schema}")
    database.execute("CREATE TABLE batches (position INTEGER, batch VARCHAR)")
    for position, (name, _) in enumerate(batches):
        database.execute("INSERT INTO batches VALUES (?, ?)", [position, name])
    for table, columns in SCHEMAS.items():
        database.from_arrow(columns.append(pa.field("position", pa.int32())).empty_table()).create(
            f"no_{table}"
        )
        parts = [f"FROM no_{table}"]
        for position, (_, folder) in enumerate(batches):
            if paths := [quoted(str(part)) for part in sorted(folder.glob(f"{table}-*.parquet"))]:
                files_ = f"read_parquet([{', '.join(paths)}], hive_partitioning = false)"
                parts.append(f"SELECT *, {position} AS position FROM {files_}")
        database.execute(
            f"CREATE VIEW {table} AS FROM ({' UNION ALL BY NAME '.join(parts)}) JOIN batches "
            "USING (position)"
        )


def derive(database: Database, schema: str, batches: Sequence[tuple[str, Path]]) -> None:
    """Fill `schema` with the tables of facts.sql."""
    claims_in(database, schema, batches)

    def rows(query: str) -> list[tuple[str, str]]:
        return database.execute(query).fetchall()

    ids = rows("""
        SELECT subject FROM predications UNION SELECT object FROM predications
        UNION SELECT concept FROM mentions UNION SELECT concept FROM descriptions
        UNION SELECT value FROM descriptions WHERE field = 'same_as'""")
    described = "SELECT DISTINCT concept, value FROM descriptions WHERE field IN "
    identity = canonical_ids(
        [row[0] for row in ids],
        rows(described + "('name', 'label', 'symbol')"),
        rows(described + "('same_as')"),
        rows(described + "('xref')"),
    )
    types = rows("SELECT DISTINCT value FROM descriptions WHERE field = 'type'")
    _mapping(database, "identity", ["claimed", "id"], identity)
    _mapping(
        database, "type_groups", ["type", "label"], {row[0]: group_of(row[0]) for row in types}
    )
    run_script(database, "facts")


def count(database: Database, rows: str) -> int:
    return database.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0]


def quoted(text: str) -> str:
    """As a literal, where DuckDB takes no parameter."""
    return "'" + text.replace("'", "''") + "'"


def run_script(database: Database, name: str) -> None:
    database.execute(files("lbdgraph.loaders").joinpath(f"{name}.sql").read_text(encoding="utf-8"))


def _mapping(
    database: Database, table: str, names: list[str], mapping: Mapping[str, str | None]
) -> None:
    columns = [pa.array(column, pa.string()) for column in (list(mapping), list(mapping.values()))]
    database.from_arrow(pa.table(columns, names=names)).create(table)
