"""From what a user typed to concepts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from rapidfuzz import fuzz, process

from lbdgraph import spelling
from lbdgraph.arrays import Indices, Mask
from lbdgraph.errors import ConceptError, LbdgraphError
from lbdgraph.results import Concept, Entry
from lbdgraph.semantic_types import spellings
from lbdgraph.snapshot.evidence import Evidence


def concepts(evidence: Evidence, members: Sequence[int] | Indices) -> list[Concept]:
    table = evidence.concepts.select(list(Concept.__annotations__))
    return [Concept(**row) for row in table.take(pa.array(members, pa.int32())).to_pylist()]


def label(concept: Concept) -> str:
    return concept.symbol or concept.name


def resolve(evidence: Evidence, text: str) -> int:
    """By id, then name or symbol, then synonym, in any letter case."""
    return _choose(evidence, text, _matches(evidence, [text])[0])


def resolve_all(evidence: Evidence, entries: Sequence[Entry], column: str = "concept") -> Indices:
    texts, members = [entry.cells[column] for entry in entries], []
    for entry, text, found in zip(entries, texts, _matches(evidence, texts)):
        try:
            members.append(_choose(evidence, text, found))
        except ConceptError as error:
            raise ConceptError(f"{entry.where}: {error}" if entry.where else str(error)) from None
    return np.array(members, np.int32)


def _spellings(text: str) -> list[str]:
    return [spelling.tidy(text), spelling.concept_id(text)]


def _matches(evidence: Evidence, texts: Sequence[str]) -> list[list[dict[str, Any]]]:
    """For each text, the rows of the names that it could be."""
    keys = pc.utf8_lower(
        pa.array([typed for text in texts for typed in _spellings(text)], pa.string())
    )
    rows = defaultdict(list)
    for row in evidence.names.filter(pc.is_in(evidence.names["key"], keys)).to_pylist():
        rows[row["key"]].append(row)
    plain = keys.to_pylist()
    return [rows[one] + rows[other] for one, other in zip(plain[::2], plain[1::2])]


def _choose(evidence: Evidence, text: str, found: list[dict[str, Any]]) -> int:
    if not found:
        close = ", ".join(f'"{name}"' for name in _suggestions(evidence, text))
        hint = f"Did you mean {close}?" if close else "Look for it with `lbdgraph find`."
        raise ConceptError(f'No concept is called "{text}".\n{hint}')
    tier = min(row["tier"] for row in found)
    found = [row for row in found if row["tier"] == tier]
    found = [row for row in found if row["text"] in _spellings(text)] or found
    members = sorted({row["concept"] for row in found})
    if len(members) == 1:
        return members[0]
    choices = dict(zip(members, concepts(evidence, members)))
    choices = {member: c for member, c in choices.items() if c.documents} or choices
    if len(choices) > 1:
        listed = sorted(choices.values(), key=lambda concept: -concept.documents)[:20]
        lines = "".join(f"\n  {_describe(concept)}" for concept in listed)
        raise ConceptError(f'"{text}" could be {len(choices)} concepts. Give one by its id:{lines}')
    return next(iter(choices))


def find(evidence: Evidence, text: str) -> Indices:
    """Concepts with the text in any of their names: exact matches first, then the most cited."""
    key = pc.utf8_lower(spelling.tidy(text)).as_py()
    found = evidence.names.filter(pc.match_substring(evidence.names["key"], key))
    members = np.unique(found["concept"].to_numpy())
    exact = np.isin(members, found.filter(pc.equal(found["key"], key))["concept"].to_numpy())
    return members[np.lexsort((-evidence.concepts["documents"].to_numpy()[members], ~exact))]


def of_types(evidence: Evidence, wanted: Iterable[str]) -> Mask:
    """Marks the concepts that have any of these types, or are in any of these groups."""
    wanted = {name: spellings(name) for name in wanted}
    keys = {key for some in wanted.values() for key in some}
    mask, known = np.full(len(evidence.keys), not wanted), set()
    for column in ("types", "groups") if wanted else ():
        values = pc.list_flatten(evidence.concepts[column])
        names = values.unique().to_pylist()
        known.update(names)
        matching = pa.array([name for name in names if spellings(name) & keys], values.type)
        mask[
            pc.list_parent_indices(evidence.concepts[column]).filter(pc.is_in(values, matching))
        ] = True
    for name in (n for n, own in wanted.items() if not any(own & spellings(k) for k in known)):
        listed = ", ".join(sorted(known)) or "none"
        raise LbdgraphError(f'No concept has the type "{name}". This graph\'s types are: {listed}.')
    return mask


def _describe(concept: Concept) -> str:
    details = [*concept.types, *([f"taxon {concept.species}"] if concept.species else [])]
    details.append(f"{concept.documents:,} documents")
    return f"{concept.id}  {concept.name} ({', '.join(details)})"


def _suggestions(evidence: Evidence, text: str) -> list[str]:
    close = process.extract(
        text.lower(),
        evidence.names["key"].to_pylist(),
        scorer=fuzz.ratio,
        score_cutoff=70,
        limit=10,
    )
    members = [evidence.names["concept"][row].as_py() for _, _, row in close]
    containing = find(evidence, text)[:3].tolist() if len(text) > 2 else []
    return list(dict.fromkeys(map(label, concepts(evidence, containing + members))))[:5]
