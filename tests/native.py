"""Small files in each native format, written for these tests. They tell of the same few facts."""

import json

SENTENCE = "Zinc (10 mg) didn't inhibit IL6, but treats colds."

SEMMED_ROWS = [
    (1, 70, 11, "TREATS", "C0000001", "Zn's, a", "elii", 1, "C0000002", "Cold),(", "dsyn", 1),
    (
        2,
        70,
        11,
        "NEG_INHIBITS",
        "C0000001",
        "Zn's, a",
        "phsu",
        1,
        "C0000003|3569",
        "IL6 gene|IL6",
        "gngm",
        1,
    ),
    (
        3,
        71,
        12,
        "compared_with",
        "22|33",
        "A2|B3",
        "gngm",
        1,
        "C0000004",
        'The "Patient"',
        "podg",
        0,
    ),
    (4, 71, 12, "TREATS", "C0000001", "Zinc", "elii", 1, "1|medd", "235", "x", 1),
]
SEMMED_COLUMNS = """PREDICATION_ID SENTENCE_ID PMID PREDICATE SUBJECT_CUI SUBJECT_NAME
    SUBJECT_SEMTYPE SUBJECT_NOVELTY OBJECT_CUI OBJECT_NAME OBJECT_SEMTYPE OBJECT_NOVELTY"""


def mysql(rows, quote):
    def cell(value):
        if value is None:
            return "\\N" if quote == '"' else "NULL"
        return quote + str(value).replace(quote, "\\" + quote).replace("\n", "\\\n") + quote

    return [",".join(map(cell, row)) for row in rows]


def mysql_csv(rows):
    return "".join(line + "\n" for line in mysql(rows, '"'))


def mysql_dump(table, columns, rows):
    definitions = "".join(f"  `{name}` varchar(9),\n" for name in columns.split())
    values = ",".join(f"({line})" for line in mysql(rows, "'"))
    return (
        f"-- MySQL dump 10.13\nCREATE TABLE `{table}` (\n{definitions}  PRIMARY KEY (`X`)\n);\n"
        f"INSERT INTO `{table}` VALUES {values};\n/*!40000 ALTER TABLE */;\n"
    )


def pubmed(*records, deleted=()):
    """Each record is a PMID, a date, its headings as id:name, and perhaps a publication type."""

    def article(pmid, date, headings, kind="Journal Article"):
        mesh = "".join(
            "<MeshHeading><DescriptorName "
            'UI="{}">{}</DescriptorName><QualifierName>x</QualifierName>'
            "</MeshHeading>".format(*heading.split(":"))
            for heading in headings
        )
        when = (
            f"<Year>{date}</Year>"
            if isinstance(date, int)
            else f"<MedlineDate>{date}</MedlineDate>"
        )
        return f"""<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID>
<DateRevised><Year>2025</Year></DateRevised>
<Article><Journal><JournalIssue><PubDate>{when}</PubDate></JournalIssue></Journal>
<ArticleTitle>On <i>paper</i> {pmid}.</ArticleTitle>
<PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="Cites"><PMID>999</PMID>
</CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList>{mesh}</MeshHeadingList></MedlineCitation></PubmedArticle>
"""

    gone = "".join(f"<PMID>{pmid}</PMID>" for pmid in deleted)
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "x" "absent.dtd">\n'
        f"<PubmedArticleSet>\n{''.join(article(*record) for record in records)}"
        f"{f'<DeleteCitation>{gone}</DeleteCitation>' * bool(gone)}</PubmedArticleSet>\n"
    )


MEDLINE = """
PMID- 11
DP  - 1998 Dec-1999 Jan
TI  - On paper
      11.
PT  - Journal Article
EDAT- 2005/01/01 00:00
MH  - *Zinc/therapeutic use
MH  - Common
      Cold/*drug therapy
"""
MESH_XML = """<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D000002</DescriptorUI>
<DescriptorName><String>Common Cold</String></DescriptorName>
<SeeRelatedList><DescriptorUI>D000009</DescriptorUI></SeeRelatedList>
<TreeNumberList><TreeNumber>C01.748</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList><Term><String>Coryza</String></Term></TermList></Concept>
</ConceptList></DescriptorRecord></DescriptorRecordSet>"""
MESH_ASCII = "*NEWRECORD\nMH = Common Cold\nENTRY = Coryza|T047|NON\nMN = C01.748\nUI = D000002\n"

SEMREP_FIELDED = f"""SE|11||ab|1|text|0|9|{SENTENCE}
SE|11||ab|1|entity|C0000009|Milligram|qnco|||mg|||0|1000|1|2
[3]: *** ERROR *** ERROR ***
SE|11||ab|1|relation|1|1|C0000001|Zinc|elii,phsu|elii|||Zinc|||0|1|1|2|VERB|TREATS(INFER)||1|2|\
1|1|C0000002|Cold|dsyn|dsyn|||colds|||0|1|1|2
SE|11||ab|1|relation|1|1|C0000001|Zinc|elii,phsu|phsu|||Zinc|||0|1|1|2|VERB|INHIBITS|negation|1|2|\
1|1|||gngm|gngm|3569|IL6|IL6|||0|1|1|2
"""
SEMREP_PLAIN = f"""----- Citation 11 -----
11.ab.1 {SENTENCE}

11.ab.1|relation|C0000001|Zinc|elii,phsu|elii|||TREATS(INFER)|C0000002|Cold|dsyn|dsyn||
11.ab.1|relation|C0000001|Zinc|elii,phsu|phsu|||NEG_INHIBITS|||gngm|gngm|3569|IL6
"""
SEMREP_XML = f"""<SemRepAnnotation><Document id="D11"><Utterance text="{SENTENCE}">
<Entity id="E1" cui="C0000001" name="Zinc" semtypes="elii,phsu"/>
<Entity id="E2" cui="C0000002" name="Cold" semtypes="dsyn"/>
<Entity id="E3" semtypes="gngm" entrezID="3569" entrezName="IL6"/>
<Predication negated="false"><Subject entityID="E1"/><Predicate type="TREATS"/>
<Object entityID="E2"/></Predication>
<Predication negated="true"><Subject entityID="E1"/><Predicate type="INHIBITS"/>
<Object entityID="E3" relSemType="gngm"/></Predication></Utterance></Document></SemRepAnnotation>"""

_PASSAGES = [(0, "Zinc and colds."), (16, "In mice, e.g. B6, IL6 rose. p53 and V1M fell with tea.")]
_MENTIONS = [
    (0, "Zinc", "Chemical", "D000001"),
    (9, "colds", "Disease", "MESH:D000002"),
    (19, "mice", "Species", "10090"),
    (34, "IL6", "Gene", "3569;10090"),
    (44, "p53", "GeneOrGeneProduct", "7157(Tax:9606)"),
    (52, "V1M", "SequenceVariant", "p|SUB|V|1|M"),
    (66, "tea", "Chemical", "-"),
]
_RELATIONS = [("Negative_Correlation", "MESH:D000002", "D000001"), ("Bind", "10090", "p|SUB|V|1|M")]
PUBTATOR = "".join(
    [f"11|{part}|{text}\n" for part, (_, text) in zip("ta", _PASSAGES)]
    + [f"11\t{at}\t{at + len(text)}\t{text}\t{kind}\t{id_}\n" for at, text, kind, id_ in _MENTIONS]
    + ["11\t{}\t{}\t{}\tNovel\n".format(*relation) for relation in _RELATIONS]
)


def bioc_document(pmid=11):
    return {
        "id": str(pmid),
        "passages": [
            {
                "offset": offset,
                "text": passage,
                "annotations": [
                    {
                        "infons": {"type": kind, "identifier": id_},
                        "text": text,
                        "locations": [{"offset": at, "length": len(text)}],
                    }
                    for at, text, kind, id_ in _MENTIONS
                    if 0 <= at - offset < len(passage)
                ],
            }
            for offset, passage in _PASSAGES
        ],
        "relations": [{"infons": dict(zip(["type", "entity1", "entity2"], r))} for r in _RELATIONS],
    }


def _xml(name, part):
    inside = ""
    for key, value in part.items():
        if key == "infons":
            inside += "".join(f'<infon key="{k}">{v}</infon>' for k, v in value.items())
        elif key == "locations":
            inside += '<location offset="{offset}" length="{length}"/>'.format(**value[0])
        elif isinstance(value, list):
            inside += "".join(_xml(key[:-1], inner) for inner in value)
        else:
            inside += f"<{key}>{value}</{key}>"
    return f"<{name}>{inside}</{name}>\n"


BIOC_JSON = json.dumps({"source": "x", "documents": [bioc_document()]}, indent=1)
BIOC_XML = _xml("collection", {"documents": [bioc_document()]})
PUBTATOR_ENTITIES = (
    "11\tChemical\tMESH:D000001\tZinc|Zn\tPubTator3\n11\tGene\t1;2\tA/B\tPubTator3\n"
)
PUBTATOR_RELATIONS = "11\ttreat\tChemical|MESH:D000001\tDisease|MESH:D000002\n"


def mitab_row(one, other, taxon=9606, negative="false"):
    return "\t".join([
        one, other, "-", "-", "uniprotkb:ACE(gene name)|uniprotkb:DCP(gene name synonym)", "-",
        'psi-mi:"MI:0018"(two hybrid)', "Li et al. (2004)", "imex:IM-1|pubmed:77",
        "taxid:9606(human)|taxid:9606(Homo sapiens)", f"taxid:{taxon}", "-", "-", "-",
        "intact-miscore:0.5", *"-" * 20, negative, *"-" * 6,
    ]) + "\n"  # fmt: skip


MITAB = (
    mitab_row("uniprotkb:P1|intact:EBI-1", "entrez gene/locuslink:60")
    + mitab_row("uniprotkb:P1", "intact:EBI-3", 10090, "true")
    + mitab_row("uniprotkb:P1", "-")
)
BIOGRID_TAB = (
    "A notice\twith a tab\n\nINTERACTOR_A\tINTERACTOR_B\tOFFICIAL_SYMBOL_A\tOFFICIAL_SYMBOL_B\t"
    "ALIASES_FOR_A\tALIASES_FOR_B\tEXPERIMENTAL_SYSTEM\tSOURCE\tPUBMED_ID\tORGANISM_A_ID\t"
    "ORGANISM_B_ID\nETG60\tYAL1\tACTB\tActb\tN/A\tx|y\tFRET\tLi S (2004)\t77;78\t9606\t4932\n"
)
KGX_EDGES = (
    "from\tobject\tpredicate\tsubject\tpublications\tnegated\n"
    "1\tHP:1\tbiolink:has_phenotype\tMONDO:2\tOMIM:5|PMID:7\tTrue\n"
    "2\tHP:1\tbiolink:subclass_of\tHP:3\t\t\n"
)
KGX_NODES = 'id\tcategory\tname\nHP:1\tbiolink:Entity|biolink:PhenotypicFeature\t"Long" toes\n'

ALL = {
    "semmeddb csv": mysql_csv(SEMMED_ROWS),
    "semmeddb dump": mysql_dump("PREDICATION", SEMMED_COLUMNS, SEMMED_ROWS),
    "pubmed": pubmed((11, 1999, ["D000001:Zinc"]), deleted=[5]),
    **{
        name.lower(): text
        for name, text in dict(globals()).items()
        if name.isupper() and isinstance(text, str) and name not in ("SENTENCE", "SEMMED_COLUMNS")
    },
}
