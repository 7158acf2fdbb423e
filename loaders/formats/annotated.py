"""A document as PubTator annotates it, in whichever format it came."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from lbdgraph import spelling
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import cells
from lbdgraph.loaders.formats.sentences import sentence_starts
from lbdgraph.semantic_types import type_key

_TYPES = {
    "chemicalentity": "Chemical",
    "diseaseorphenotypicfeature": "Disease",
    "geneorgeneproduct": "Gene",
    "organismtaxon": "Species",
    **{name.lower(): name for name in ("CellLine", "Chemical", "Disease", "Gene", "Species")},
    **dict.fromkeys(
        ["dnamutation", "mutation", "proteinmutation", "sequencevariant", "snp", "variant"],
        "Variant",
    ),
}
# A bare number is a gene, a species or a disease, by its type.
_NAMESPACES = {"Gene": "NCBIGene", "Species": "NCBITaxon", "Disease": "OMIM"}
_PREDICATES = {
    word: predicate
    for predicate, words in {
        "ASSOCIATED_WITH": "associate association",
        "CAUSES": "cause cid",
        "COMPARED_WITH": "compare comparison",
        "COTREATMENT": "cotreat",
        "DRUG_INTERACTION": "drug_interact",
        "INHIBITS": "inhibit",
        "INTERACTS_WITH": "bind interact",
        "NEGATIVE_CORRELATION": "negative_correlate",
        "POSITIVE_CORRELATION": "positive_correlate",
        "PREVENTS": "prevent",
        "STIMULATES": "stimulate",
        "TREATS": "treat",
    }.items()
    for word in words.split()
}
# What PubTator3 itself calls a correlation of a disease with each type of thing.
_ON_A_DISEASE = {
    "POSITIVE_CORRELATION": {"Chemical": "CAUSES", "Variant": "CAUSES", "Gene": "STIMULATES"},
    "NEGATIVE_CORRELATION": {"Chemical": "TREATS", "Variant": "PREVENTS", "Gene": "INHIBITS"},
}
NO_ID = "mentions with no id"


@dataclass(frozen=True)
class Entity:
    type: str
    ids: list[str]  # several for a composite mention; none if it was not normalised


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    entity: Entity
    spelt: str  # its id field, which relations refer to
    name: str | None = None


@dataclass(frozen=True)
class Relation:
    predicate: str
    subject: Entity
    object: Entity
    score: float | None = None


@dataclass
class Annotated:
    document: str
    passages: list[tuple[int, str]] = field(default_factory=list)  # offset and text; title first
    mentions: list[Mention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    year: int | None = None

    def entity(self, spelt: str) -> Entity:
        """What a relation means by an id. It gives no type, unless as in Chemical|MESH:D1."""
        kind, _, rest = spelt.partition("|")
        if type_key(kind) in _TYPES and rest:
            return entity(kind, rest)
        meant = [
            m for m in self.mentions if spelt == m.spelt or spelt in re.split("[|,;]", m.spelt)
        ]
        types = sorted((m.entity.type for m in meant), key=lambda kind: kind == "Species")
        return entity(types[0] if types else "Gene" if spelt.isdigit() else "", spelt)


def entity(kind: str, spelt: str) -> Entity:
    kind, spelt = _TYPES.get(type_key(kind), kind), spelt.strip()
    if spelt in ("", "-", "-1", "None"):
        return Entity(kind, [])
    if kind == "Variant":
        return Entity(kind, [cells.concept(_variant(spelt))])
    parts = (part.strip() for part in re.split("[|,;]", re.sub(r"\(Tax:\d+\)", "", spelt)))
    return Entity(kind, [_concept(kind, part) for part in parts if part not in ("", "-", "-1")])


def relation(name: str, one: Entity, other: Entity, score: float | None = None) -> Relation:
    predicate = _PREDICATES.get(name.lower()) or spelling.predicate(name)
    if one.type == "Disease" and other.type != "Disease":  # PubTator puts the ends in any order
        one, other = other, one
    if other.type == "Disease":
        predicate = _ON_A_DISEASE.get(predicate, {}).get(one.type, predicate)
    return Relation(predicate, one, other, score)


def claim(found: Annotated, batch: BatchWriter) -> None:
    document, sentences = found.document, _sentences(found)
    starts, holding = [start for start, _ in sentences], defaultdict(set)
    title = cells.text(found.passages[0][1]) if found.passages else None
    batch.row("documents", document=document, year=found.year, title=title, annotated=True)
    batch.read["documents"] += 1
    for mention in found.mentions:
        at, ids = max(bisect_right(starts, mention.start) - 1, 0), mention.entity.ids
        batch.read["mentions"] += 1
        batch.skipped[NO_ID] += not ids
        # PubTator3 names a species or a cell line by its number.
        name = (
            mention.name if len(ids) == 1 and mention.name and mention.name not in ids[0] else None
        )
        for concept in ids:
            holding[concept].add(at)
            batch.describe(concept, type=mention.entity.type or None, label=name)
            text = cells.name(mention.text) if len(ids) == 1 else None
            batch.row(
                "mentions", concept=concept, document=document, sentence=sentences[at][1], text=text
            )
    for stated in found.relations:
        for subject in stated.subject.ids:
            for object_ in stated.object.ids:
                # A relation is the whole document's. The first sentence with both ends shows it.
                both = holding[subject] & holding[object_]
                claim_relation(
                    stated,
                    subject,
                    object_,
                    document,
                    sentences[min(both)][1] if both else None,
                    batch,
                )
        count_relation(stated, batch)


def claim_relation(
    stated: Relation,
    subject: str,
    object_: str,
    document: str,
    sentence: str | None,
    batch: BatchWriter,
) -> None:
    batch.describe(subject, type=stated.subject.type or None)
    batch.describe(object_, type=stated.object.type or None)
    batch.row(
        "predications",
        subject=subject,
        predicate=stated.predicate,
        object=object_,
        document=document,
        sentence=sentence,
        sentence_id=None if sentence else "",
        score=stated.score,
    )


def count_relation(stated: Relation, batch: BatchWriter) -> None:
    batch.read["predications"] += 1
    batch.skipped["relations of something with no id"] += not (
        stated.subject.ids and stated.object.ids
    )


def _sentences(found: Annotated) -> list[tuple[int, str | None]]:
    """Each with its offset. No mention is cut in two."""
    inside = {at for m in found.mentions for at in range(m.start + 1, min(m.end, m.start + 500))}
    sentences: list[tuple[int, str | None]] = []
    for offset, text in sorted(found.passages):
        starts = [
            start for start in sentence_starts(text) if not start or offset + start not in inside
        ]
        sentences += [
            (offset + a, cells.name(text[a:b])) for a, b in zip(starts, [*starts[1:], None])
        ]
    return sentences or [(0, None)]


def _concept(kind: str, text: str) -> str:
    if re.fullmatch(r"[CD]\d{6,9}", text):
        return f"MESH:{text}"
    return cells.concept(text.replace("CVCL_", "CVCL:"), _NAMESPACES.get(kind, kind or None))


def _variant(spelt: str) -> str:
    """By its rs number where it has one. VariantGroup means nothing outside its document."""
    if known := re.search(r"(?:^|[:;])(?:RS#:|rs)(\d+)", spelt):
        return f"DBSNP:rs{known[1]}"
    gene = re.search(r"CorrespondingGene:(\d+)", spelt)
    return "TMVAR:" + spelt.split(";")[0].removeprefix("tmVar:") + (f";{gene[1]}" if gene else "")
