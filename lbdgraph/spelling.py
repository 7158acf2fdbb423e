"""One spelling for concept ids, document ids and predicates, however they were written."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from lbdgraph.errors import one_of

NEGATED = "NEG_"
CO_OCCURS = "CO_OCCURS"

SYMMETRIC = frozenset(
    {
        "ASSOCIATED_WITH",
        "ASSOCIATION",
        "COEXISTS_WITH",
        "COMPARED_WITH",
        "COTREATMENT",
        "COVARIES",
        "DRUG_INTERACTION",
        "CO_OCCURS_WITH",
        "INTERACTS",
        "INTERACTS_WITH",
        "NEGATIVE_CORRELATION",
        "ORTHOLOGOUS_TO",
        "POSITIVE_CORRELATION",
        "RELATED_TO",
        "RESEMBLES",
        "SAME_AS",
    }
)

_PREFIXES = {
    "biogrid": "BIOGRID",
    "cui": "UMLS",
    "entrez": "NCBIGene",
    "entrezgene": "NCBIGene",
    "geneid": "NCBIGene",
    "grid": "BIOGRID",
    "hpo": "HP",
    "mim": "OMIM",
    "msh": "MESH",
    "ncbigene": "NCBIGene",
    "ncbitaxon": "NCBITaxon",
    "orpha": "ORPHA",
    "orphanet": "ORPHA",
    "taxid": "NCBITaxon",
    "uniprot": "UniProtKB",
    "uniprotkb": "UniProtKB",
}
_TAXA = {
    "arabidopsis": ["3702"], "cattle": ["9913"], "fly": ["7227"], "human": ["9606"],
    "mouse": ["10090"], "rat": ["10116"], "worm": ["6239"], "yeast": ["4932", "559292"],
    "zebrafish": ["7955"],
}  # fmt: skip
FORMULA = r"^'*[=+@-]"  # text that a spreadsheet would run, or that looks guarded against that
# "Gene::10" is not a CURIE, and neither is "Diabetes: type 2".
CURIE = r"([A-Za-z][\w.]*):([^\s:].*)"
_CURIE = re.compile(CURIE)
_PMID = re.compile(r"(?:(?:pmid|pubmed)\s*:?\s*|https?://pubmed\S*/)?0*(\d+)(?:\.0+|/)?", re.I)
_DOI = re.compile(r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d+/\S+)", re.I)


def tidy(text: str) -> str:
    """With single spaces, and one spelling of each accent."""
    return normalize("NFC", " ".join(text.replace("\0", "").split()))


def prefix(text: str) -> str:
    return _PREFIXES.get(text.lower(), text.upper())


def concept_id(text: str, namespace: str | None = None) -> str:
    """A CURIE with its prefix in the usual spelling; a bare id stays bare without a namespace."""
    text = tidy(text)
    if curie := _CURIE.fullmatch(text):
        return f"{prefix(curie[1])}:{curie[2]}"
    return f"{prefix(namespace.rstrip(':'))}:{text}" if namespace else text


def document_id(text: str) -> str:
    if pmid := _PMID.fullmatch(text):
        return f"PMID:{pmid[1]}"
    if doi := _DOI.fullmatch(text):
        return f"DOI:{doi[1].lower()}"
    return concept_id(text)


def typed_predicate(text: str) -> str:
    """In capitals, with underscores: a relationship type that Browser shows as it is."""
    return (
        re.sub(r"\W+", "_", re.sub(r"(?i)^\s*biolink:", "", normalize("NFKC", text)))
        .strip("_")
        .upper()
    )


def predicate(text: str) -> str:
    """The predicate of a loaded row."""
    name = typed_predicate(text)
    if not 0 < len(name) <= 100:
        raise ValueError(f'"{text[:100]}" cannot be a predicate')
    # CO_OCCURS is kept for what lbdgraph derives from mentions.
    return "CO_OCCURS_WITH" if name == CO_OCCURS else name


def column_key(name: str) -> str:
    """One spelling for "Subject Name", "subject_name" and "#subjectName"."""
    return re.sub(r"[\W_]+", "", name).lower()


def inert(text: str) -> str:
    """For a cell of a CSV file. Readers of tables take the apostrophe off again."""
    return "'" + text if re.match(FORMULA, text) else text


def taxa_of(organisms: Iterable[str], strict: bool = True) -> list[str]:
    """From taxon ids or common names. Unless `strict`, a name also stands for itself."""
    if not strict:
        return [taxon for name in organisms for taxon in (name, *_TAXA.get(name.lower(), ()))]
    return [
        taxon
        for name in organisms
        for taxon in ([name] if name.isdigit() else _TAXA[one_of(_TAXA, name, "organism")])
    ]
