"""Bring the claims out of Neo4j, and turn their facts into arrays."""

from collections.abc import Iterable
from pathlib import Path

from lbdgraph.cache import whole_folder
from lbdgraph.cypher import cypher
from lbdgraph.errors import ServerError
from lbdgraph.loaders.claims import checksum
from lbdgraph.loaders.facts import derive, scratch_database
from lbdgraph.loaders.numbering import evidence_arrays
from lbdgraph.snapshot.evidence import Evidence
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
        return evidence_arrays(database)
