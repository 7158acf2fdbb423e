"""Bring the claims out of Neo4j, and turn their facts into arrays."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from lbdgraph.cache import whole_folder
from lbdgraph.cypher import cypher
from lbdgraph.errors import ServerError
from lbdgraph.loaders.claims import checksum
from lbdgraph.loaders.facts import Database, derive, scratch_database
from lbdgraph.snapshot.evidence import NO_SENTENCE, UNDATED, Evidence, id_keys
from lbdgraph.store import Batch, Store


def claim_folders(store: Store, batches: Iterable[Batch], cache: Path) -> dict[str, Path]:
    """Each batch's claims on disk. Only those not seen before are fetched."""
    folders = {}
    for batch in batches:
        folders[batch.name] = folder = cache / "claims" / batch.checksum
        if folder.exists():
            continue
        with (
            whole_folder(folder) as draft,
            store.translating_errors(),
            store.session(fetch_size=4) as session,
        ):
            for part, parquet in session.run(cypher("sync/claims"), name=batch.name):
                (draft / Path(part).name).write_bytes(parquet)
            if checksum(draft) != batch.checksum:
                raise ServerError(
                    f'The claims of batch "{batch.name}" do not match their checksum.\n'
                    "If it is being undone, try again. Otherwise they were altered in Neo4j."
                )
    return folders


def sync(store: Store, batches: list[Batch], cache: Path) -> Evidence:
    with scratch_database(cache / "scratch") as database:
        derive(database, "facts", claim_folders(store, batches, cache))
        return evidence_arrays(database, "facts")


def evidence_arrays(database: Database, schema: str) -> Evidence:
    """Number everything by its sorted id, so that the order of loading leaves no trace."""
    database.execute(f"""
        USE {schema};
        CREATE MACRO number(x) AS (row_number() OVER (ORDER BY x) - 1)::INTEGER;
        CREATE TABLE c AS SELECT id, number(id) AS n FROM concept;
        CREATE TABLE p AS SELECT id, number(id) AS n FROM (SELECT DISTINCT predicate AS id FROM evidence);
        CREATE TABLE d AS SELECT *, number(id) AS n FROM (
            SELECT id, year, retracted FROM document UNION SELECT document, year, retracted FROM evidence);
        CREATE TABLE s AS SELECT *, number((document, sentence)) AS n FROM (
            SELECT document, sentence FROM evidence UNION SELECT document, sentence FROM mention
        ) WHERE sentence IS NOT NULL""")

    def table(query: str) -> pa.Table:
        return database.sql(query).to_arrow_table()

    def matrix(query: str) -> np.ndarray:
        return np.stack(list(database.execute(query).fetchnumpy().values())).astype(
            np.int32, copy=False
        )

    context = f"d.n, coalesce(s.n, {NO_SENTENCE})"
    in_context = "JOIN d ON d.id = e.document LEFT JOIN s USING (document, sentence)"
    concepts = table("""
        SELECT id, name, symbol, types, labels AS groups, species, coalesce(documents, 0) AS documents
        FROM concept LEFT JOIN (
            SELECT id, count(*) AS documents FROM (
                SELECT subject AS id, document FROM evidence UNION SELECT object, document FROM evidence
                UNION SELECT concept, document FROM mention) GROUP BY id
        ) USING (id) ORDER BY id""")
    years, retracted = matrix(
        f"SELECT coalesce(year, {UNDATED}), retracted::INTEGER FROM d ORDER BY n"
    )
    return Evidence(
        concepts=concepts,
        names=table("""
            SELECT lower(text) AS key, text, n AS concept, tier FROM (
                SELECT id, unnest([id] || aliases) AS text, 0 AS tier FROM concept
                UNION SELECT id, unnest([name, symbol]), 1 FROM concept
                UNION SELECT id, unnest(synonyms), 2 FROM concept
                UNION SELECT id, regexp_extract(id, '^[^ ]*:([^ :].*)', 1), 3 FROM concept
            ) JOIN c USING (id) WHERE text <> '' ORDER BY tier, concept, text"""),
        keys=id_keys(concepts["id"].to_pylist()),
        predicates=table("SELECT id FROM p ORDER BY n")["id"].to_pylist(),
        symmetric=table("FROM symmetric_predicate ORDER BY 1")["predicate"].to_pylist(),
        years=years.astype(np.int16),
        retracted=retracted.astype(bool),
        predications=matrix(f"""
            SELECT a.n, p.n, b.n, {context} FROM evidence e JOIN c a ON a.id = subject
            JOIN p ON p.id = predicate JOIN c b ON b.id = object {in_context} ORDER BY 4, 5, 1, 2, 3"""),
        mentions=matrix(f"""
            SELECT c.n, {context} FROM mention e JOIN c ON c.id = concept {in_context} ORDER BY 2, 3, 1"""),
    )
