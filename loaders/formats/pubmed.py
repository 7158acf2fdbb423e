"""PubMed XML: baseline and update files, and what the E-utilities return."""

from lxml import etree

from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import citation
from lbdgraph.loaders.formats.citation import Record
from lbdgraph.loaders.formats.records import Element, parsed, xml_elements, xml_root, xml_text
from lbdgraph.options import Reading

_TAGS = ("MedlineCitation", "BookDocument", "DeleteCitation", "DeleteDocument")
_DATE = etree.XPath(
    "Article/Journal/JournalIssue/PubDate/*[self::Year or self::MedlineDate]/text()",
    smart_strings=False,
)
# A book's own date can be that of the first volume of its series.
_BOOK_DATE = etree.XPath(
    "ContributionDate/Year/text() | Book/PubDate/Year/text()", smart_strings=False
)
_TITLE = etree.XPath("(Article | .)/ArticleTitle | Book/BookTitle")
_TYPES = etree.XPath(
    "(Article/PublicationTypeList | .)/PublicationType/text()", smart_strings=False
)
_HEADINGS = etree.XPath("MeshHeadingList/MeshHeading/DescriptorName")
_RETRACTED = etree.XPath("boolean(CommentsCorrectionsList/*[@RefType='RetractionIn'])")


def recognises(file: Input, options: Reading) -> bool:
    return xml_root(file) in (
        "PubmedArticleSet",
        "MedlineCitationSet",
        "PubmedArticle",
        "BookDocumentSet",
    )


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    # The wrappers are asked for only so that they are dropped, with their long reference lists.
    elements = xml_elements(file, [*_TAGS, "PubmedArticle", "PubmedBookArticle"])
    for records in parsed(
        file, (found for found in elements if found[1].tag in _TAGS), _records, batch
    ):
        for record in records:
            citation.claim(record, batch)


def _records(element: Element) -> list[Record]:
    if element.tag.startswith("Delete"):
        return [
            Record(citation.pmid(pmid.text or ""), deleted=True) for pmid in element.iter("PMID")
        ]
    record = Record(
        citation.pmid(element.findtext("PMID") or ""),
        citation.publication_year(" ".join(_DATE(element) or _BOOK_DATE(element))),
        xml_text([None, *_TITLE(element)][-1]),
        _TYPES(element),
        _RETRACTED(element),
        [citation.heading(name.text, name.get("UI")) for name in _HEADINGS(element)],
    )
    return [record]
