"""Say what one batch adds to the others."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from lbdgraph.loaders.facts import Folders, derive, run_script, scratch_database
from lbdgraph.results import Change, Rows
from lbdgraph.snapshot.evidence import CROWD, UNDATED, Evidence

_NOTES = {
    "crowded": f"Documents with over {CROWD} concepts make no co-occurrences: {{:,}} here.",
    "joined": "Ids joined to another concept, by name, letter case or same_as: {:,}.",
    "undated": "PMIDs with no year, which --as-of leaves out: {:,}. `load --dates` looks them up.",
}


@dataclass(frozen=True)
class Growth:
    added: dict[str, int]
    had: dict[str, int]  # evidence that other batches hold too
    notes: list[str]


def growth(old: Evidence, new: Evidence, name: str) -> Growth:
    before = _sizes(old)
    more = {kind: int(size - before[kind]) for kind, size in _sizes(new).items()}
    batches = new.quality["batches"].combine_chunks()
    shared = np.zeros(len(batches), bool)
    shared[pc.list_parent_indices(batches).filter(pc.equal(batches.values, name))] = True
    shared &= batches.value_lengths().to_numpy() > 1
    had = {"predications": new.predications[5], "mentions": new.mentions[3]}
    return Growth(
        {kind: count for kind, count in more.items() if kind not in _NOTES},
        {kind: int(shared[qualities].sum()) for kind, qualities in had.items()},
        [note.format(more[kind]) for kind, note in _NOTES.items() if more[kind] > 0],
    )


def _sizes(evidence: Evidence) -> dict[str, int]:
    undated = evidence.documents["id"].filter(evidence.years == UNDATED)
    return {
        "concepts": len(evidence.concepts),
        "documents": np.count_nonzero(~evidence.documents["alone"].to_numpy()),
        "predications": evidence.predications.shape[1],
        "mentions": evidence.mentions.shape[1],
        "crowded": np.count_nonzero(evidence.crowded),
        "joined": np.count_nonzero(pc.not_equal(*evidence.identity.columns)),
        "undated": np.count_nonzero(pc.starts_with(undated, "PMID:")),
    }


def changes(scratch: Path, earlier: Folders, later: Folders, top: int) -> Rows[Change]:
    with scratch_database(scratch) as database:
        derive(database, "earlier", earlier)
        derive(database, "later", later)
        run_script(database, "changes")
        tally = database.sql(
            "SELECT change[3:], count(*) FROM changes GROUP BY change ORDER BY change"
        )
        summary = "; ".join(f"{kind}: {number:,}" for kind, number in tally.fetchall())
        rows = database.execute(
            """SELECT * REPLACE (change[3:] AS change) FROM changes c
            ORDER BY c.change, abs(documents) DESC, subject, predicate, object LIMIT ?""",
            [top or None],
        ).fetchall()
    return Rows(
        (Change(*row) for row in rows), [f"{summary or 'The other batches hold all that it does'}."]
    )
