"""Derive the facts from the claims of a set of batches, in DuckDB."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa

from lbdgraph.cache import LAYOUT, whole_folder
from lbdgraph.errors import LbdgraphError
from lbdgraph.loaders.claims import SCHEMAS
from lbdgraph.loaders.identity import canonical_ids
from lbdgraph.semantic_types import group_of
from lbdgraph.snapshot.evidence import CROWD

Database = duckdb.DuckDBPyConnection
Folders = Sequence[tuple[str, Path]]  # each batch's name and claims, in the order of loading

_MACROS = f"""
CREATE TEMP MACRO crowd() AS {CROWD};
CREATE TEMP MACRO distinct_sorted(xs) AS coalesce(list_sort(list_distinct(xs)), []);
CREATE TEMP MACRO merged(parts) AS
    if('|' IN parts, array_to_string(distinct_sorted(string_split(parts, '|')), '|'), parts);
-- The one rule that heeds order: of PubMed's records for a document, only the last loaded stands.
CREATE TEMP MACRO stands(batch, record, last) AS record IS NULL OR (batch, record) = last;
-- A sentence is known by its words, or else by its id after a character that no text starts with.
CREATE TEMP MACRO sentence_key(words, id) AS coalesce(ltrim(words, chr(1)), chr(1) || id);
CREATE TEMP MACRO sentence_words(key) AS CASE WHEN NOT starts_with(key, chr(1)) THEN key END;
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


def claims_in(database: Database, schema: str, batches: Folders) -> None:
    """Make views of the claims. Each table is there as `all_NAME` too, for when it is narrowed."""
    database.execute(f"CREATE SCHEMA {schema}; USE {schema}")
    database.execute("CREATE TABLE batches (position INTEGER, batch VARCHAR)")
    for position, (name, _) in enumerate(batches):
        database.execute("INSERT INTO batches VALUES (?, ?)", [position, name])
    folders = [folder for _, folder in batches]
    for table in SCHEMAS:
        _view(database, f"all_{table}", table, folders)
        database.execute(f"CREATE VIEW {table} AS FROM all_{table}")
    database.execute("""CREATE VIEW last_record AS SELECT document, max((position, record)) AS last
        FROM all_documents WHERE record IS NOT NULL GROUP BY document""")


def _view(database: Database, name: str, table: str, folders: list[Path]) -> None:
    """Of a table's parts in all these folders, with each folder's position."""
    nothing = SCHEMAS[table].append(pa.field("position", pa.int32())).empty_table()
    database.from_arrow(nothing).create(f"no_{name}")
    parts = [f"FROM no_{name}"]
    for position, folder in enumerate(folders):
        if paths := [quoted(str(part)) for part in sorted(folder.glob(f"{table}-*.parquet"))]:
            files_ = f"read_parquet([{', '.join(paths)}], hive_partitioning = false)"
            parts.append(f"SELECT *, {position} AS position FROM {files_}")
    database.execute(f"CREATE VIEW {name} AS {' UNION ALL BY NAME '.join(parts)}")


def _glossary(claims: Path) -> Path:
    """A batch's ids and what it says of them, kept beside its claims so that they are read once."""
    folder = claims.with_suffix(f".glossary-{LAYOUT}")
    if not folder.exists():
        with whole_folder(folder) as draft, scratch_database(draft) as database:
            for table in ("descriptions", "predications", "mentions"):
                _view(database, table, table, [claims])
            if not claims.exists():  # an empty glossary would outlast this, and spoil a reload
                raise LbdgraphError("A batch was undone meanwhile. Try again.")
            run_script(database, "glossary")
            database.table("glossary").write_parquet(str(draft / "descriptions-1.parquet"))
    return folder


def derive(database: Database, schema: str, batches: Folders) -> None:
    """Fill `schema` with all the facts of these batches."""
    claims_in(database, schema, batches)
    identify(database, batches)
    run_script(database, "facts")
    run_script(database, "concepts")


def identify(database: Database, batches: Folders) -> None:
    """Work out the concept that each claimed id stands for, and the group of each type."""

    def rows(query: str) -> list[tuple[str, str]]:
        return database.execute(query).fetchall()

    _view(database, "glossary", "descriptions", [_glossary(folder) for _, folder in batches])
    run_script(database, "claimed")
    described = "SELECT DISTINCT concept, value FROM description WHERE field IN "
    identity = canonical_ids(
        [row[0] for row in rows("SELECT concept FROM used UNION SELECT concept FROM description")],
        rows(described + "('name', 'label', 'symbol')"),
        rows(described + "('same_as')"),
        rows(described + "('xref')"),
    )
    types = rows("SELECT DISTINCT value FROM description WHERE field = 'type'")
    _mapping(database, "identity", ["claimed", "id"], identity)
    _mapping(
        database, "type_groups", ["type", "label"], {row[0]: group_of(row[0]) for row in types}
    )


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
