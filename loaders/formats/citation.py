"""A PubMed record, in whichever format it came."""

from dataclasses import dataclass, field
from functools import lru_cache

from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells


@dataclass
class Record:
    """One with nothing but its PMID is a deletion."""

    pmid: str
    year: int | None = None
    title: str | None = None
    publication_types: list[str] = field(default_factory=list)
    retracted: bool = False
    headings: list[tuple[str, str]] = field(default_factory=list)  # concept id, name
    deleted: bool = False


def pmid(text: str) -> str:
    if not (text.strip().isascii() and text.strip().isdigit() and len(text) < 20):
        raise ValueError(f'"{text[:50]}" is not a PMID')
    return f"PMID:{int(text)}"


def publication_year(date: str | None) -> int | None:
    try:
        return cells.year(date or "")
    except ValueError:  # such as "Spring", which NLM has printed
        return None


@lru_cache(1 << 16)  # MeSH has some 30,000
def heading(name: str, id_: str | None = None) -> tuple[str, str]:
    """A heading with no id joins the one that has its name, once that is loaded."""
    return cells.concept(f"MESH:{id_ or name.strip()}"), name


def claim(record: Record, batch: BatchWriter) -> None:
    batch.records += 1
    document, number = record.pmid, batch.records
    batch.read["deletions" if record.deleted else "documents"] += 1
    batch.row(
        "documents",
        document=document,
        year=record.year,
        title=record.title or None,
        retracted=record.retracted or "Retracted Publication" in record.publication_types,
        publication_type="|".join(record.publication_types) or None,
        record=number,
    )
    batch.read["mentions"] += len(record.headings)
    if not record.headings and not record.deleted:
        batch.skipped["records with no MeSH heading, apart from their dates"] += 1
    for concept, name in record.headings:
        batch.row("mentions", concept=concept, document=document, record=number)
        batch.describe(concept, label=name)
