"""Count what one batch adds to the others."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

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
