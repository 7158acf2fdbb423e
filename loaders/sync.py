"""Bring the claims out of Neo4j, and turn their facts into arrays."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from lbdgraph.arrays import Indices, offsets_of
from lbdgraph.cache import whole_folder
from lbdgraph.cypher import cypher
from lbdgraph.errors import ServerError
from lbdgraph.loaders.claims import checksum
from lbdgraph.loaders.facts import Database, derive, run_script, scratch_database
from lbdgraph.snapshot.evidence import UNDATED, Evidence, id_keys, pair_index
from lbdgraph.store import Batch, Store


def claim_folders(store: Store, batches: Iterable[Batch], cache: Path) -> list[tuple[str, Path]]:
    """Each batch's claims on disk. Only those not seen before are fetched."""
    folders = []
    for batch in batches:
        folder = cache / "claims" / batch.checksum
        folders.append((batch.name, folder))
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
    database.execute(f"USE {schema}")
    run_script(database, "numbered")

    def table(query: str) -> pa.Table:
        return database.sql(query).to_arrow_table()

    def matrix(query: str) -> Indices:
        return _matrix(table(query))

    concepts = table("FROM numbered_concepts ORDER BY id")
    years, retracted, crowded = matrix(
        f"SELECT coalesce(year, {UNDATED}), retracted, crowded FROM d ORDER BY n"
    )
    mentioned, mentioning = matrix("FROM mentioning ORDER BY concept, document")
    stated = table("FROM numbered_predications ORDER BY document, sentence, 1, 2, 3")
    predications = _matrix(stated.select(range(5)))
    by_pair, pair_offsets = pair_index(predications, years, retracted.astype(bool), len(concepts))
    return Evidence(
        concepts=concepts,
        names=table("FROM numbered_names ORDER BY tier, concept, text"),
        keys=id_keys(concepts["id"].to_pylist()),
        predicates=table("FROM p ORDER BY n")["id"].to_pylist(),
        symmetric=table("FROM symmetric_predicate ORDER BY 1")["predicate"].to_pylist(),
        documents=table("SELECT id, title, publication_type FROM d ORDER BY n"),
        sentences=table("SELECT sentence_words(sentence) AS text FROM s ORDER BY n"),
        years=years.astype(np.int16),
        retracted=retracted.astype(bool),
        crowded=crowded.astype(bool),
        predications=predications,
        quality=stated.select(["system", "species", "score"]),
        by_pair=by_pair,
        pair_offsets=pair_offsets,
        mentions=matrix("FROM numbered_mentions ORDER BY document, sentence, concept"),
        mentioning=mentioning,
        mentioning_offsets=offsets_of(mentioned, len(concepts)),
        weights=table("FROM numbered_weights ORDER BY ALL"),
    )


def _matrix(table: pa.Table) -> Indices:
    return np.array([column.to_numpy() for column in table.columns], np.int32)
