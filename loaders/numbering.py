"""Turn the facts in DuckDB into the evidence arrays."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import NONE, Indices, distinct, run_starts
from lbdgraph.loaders.facts import Database, derive, run_script, scratch_database
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED, Evidence, id_keys
from lbdgraph.snapshot.indexing import indexed

_ROWS_AT_ONCE = 1 << 20
_QUALITY = ["system", "species", "score", "position"]


def evidence_arrays(database: Database) -> Evidence:
    """Of the schema in use."""
    run_script(database, "numbered")

    def table(query: str) -> pa.Table:
        return database.sql(query).to_arrow_table()

    concepts = table("FROM numbered_concepts ORDER BY id")
    documents = table(f"SELECT * REPLACE (coalesce(year, {UNDATED}) AS year) FROM d ORDER BY n")
    claims, sentences, qualities = _claims(database)
    rows, quality = _merged(database, claims, qualities)
    del claims
    mentioned = rows[1] == NONE
    return indexed(
        concepts=concepts,
        names=table("FROM numbered_names ORDER BY tier, concept, text"),
        identity=table("FROM identity ORDER BY claimed"),
        wording=table("FROM wording ORDER BY ALL"),
        keys=id_keys(concepts["id"].to_pylist()),
        predicates=table("FROM p ORDER BY n")["id"].to_pylist(),
        symmetric=table("FROM symmetric_predicate ORDER BY 1")["predicate"].to_pylist(),
        documents=documents.select(["id", "title", "publication_type", "alone"]),
        sentences=sentences,
        years=documents["year"].to_numpy().astype(np.int16),
        retracted=documents["retracted"].to_numpy(),
        crowded=documents["crowded"].to_numpy(),
        predications=rows.compress(~mentioned, axis=1),
        mentions=rows.compress(mentioned, axis=1)[[0, 3, 4, 5]],
        quality=quality,
        weights=table("FROM numbered_weights ORDER BY ALL"),
    )


def no_evidence() -> Evidence:
    with tempfile.TemporaryDirectory() as scratch, scratch_database(Path(scratch)) as database:
        derive(database, "facts", [])
        return evidence_arrays(database)


def _claims(database: Database) -> tuple[Indices, pa.Table, pa.Table]:
    """(6, claims) laid out as predications are; their sentences; and their qualities."""
    reader = database.sql("""SELECT *, sentence_words(sentence) AS text FROM (
        FROM numbered_claims ORDER BY document, sentence NULLS FIRST, subject, predicate, object
    )""").to_arrow_reader(_ROWS_AT_ONCE)
    nothing = reader.schema.empty_table()
    parts, texts = [np.empty((6, 0), np.int32)], nothing.select(["text"])
    qualities, before = nothing.select(_QUALITY), nothing.select(["document", "sentence"])
    for batch in reader:
        rows = pa.table(batch)
        contexts = pa.concat_tables([before, rows.select(before.column_names)])
        before = contexts[-1:]
        worded = rows["sentence"].is_valid().to_numpy()
        opens = run_starts(contexts["document"].to_numpy(), _codes(contexts["sentence"]))
        opens = opens[-len(rows) :] & worded
        sentences = np.where(worded, len(texts) + np.cumsum(opens) - 1, NO_SENTENCE)
        kinds: Indices = np.zeros(len(rows), np.int32)
        for column in _QUALITY:
            kinds = _codes(pa.array(kinds.astype(np.int64) << 32 | _codes(rows[column])))
        examples = np.empty(kinds.max() + 1, np.int64)
        examples[kinds] = np.arange(len(rows))
        ends = [column.to_numpy() for column in rows.columns[:4]]
        parts.append(np.array([*ends, sentences, len(qualities) + kinds], np.int32))
        texts = pa.concat_tables([texts, rows.select(["text"]).filter(opens)])
        qualities = pa.concat_tables([qualities, rows.select(_QUALITY).take(examples)])
    return np.hstack(parts), texts, qualities


def _codes(column: pa.Array | pa.ChunkedArray) -> Indices:
    """Equal numbers for equal values, from 0 up."""
    return pc.index_in(column, column.unique()).to_numpy()


def _merged(database: Database, claims: Indices, qualities: pa.Table) -> tuple[Indices, pa.Table]:
    """Claims of the same evidence become one row, whose quality is that of them all."""
    firsts = run_starts(*claims[:5])
    rows, owners = claims.compress(firsts, axis=1), np.cumsum(firsts, dtype=np.int32) - 1
    mixed = distinct(owners[claims[5] != rows[5][owners]])
    among = np.isin(owners, mixed, kind="table")
    each = np.arange(len(qualities))
    parts = pa.table(
        {
            "quality": np.concatenate([each, len(each) + np.searchsorted(mixed, owners[among])]),
            "kind": np.concatenate([each, claims[5, among]]),
        }
    )
    rows[5, mixed] = len(each) + np.arange(len(mixed))
    database.register("parts", parts)
    database.register("kinds", qualities.append_column("kind", pa.array(each)))
    database.execute("""CREATE TABLE quality AS SELECT quality,
            merged(string_agg(system, '|')) AS system, merged(string_agg(species, '|')) AS species,
            max(score) AS score, distinct_sorted(list(batch)) AS batches
        FROM parts JOIN kinds USING (kind) JOIN batches USING (position) GROUP BY quality""")
    found = database.sql("""SELECT * EXCLUDE (quality),
            dense_rank() OVER (ORDER BY system, species, score, batches) - 1 AS number
        FROM quality ORDER BY quality""").to_arrow_table()
    numbers = found["number"].to_numpy()
    rows[5] = numbers[rows[5]]
    return rows, found.drop_columns("number").take(np.unique(numbers, return_index=True)[1])
