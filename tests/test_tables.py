"""Plain tables and BioGRID files, as people really save them."""

import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lbdgraph import InputError
from lbdgraph.loaders.formats import cells, delimited
from lbdgraph.loaders.identity import canonical_ids

from support import facts_of, write_table

EVIDENCE = "SELECT subject, predicate, object, document, year FROM evidence ORDER BY ALL"
CLEAN = (
    "subject\tpredicate\tobject\tpmid\tyear\n"
    "aspirin\tTREATS\tpain, acute\t12\t1999\nMESH:D1\tCAUSES\tβ\t34\t\n"
)
MEANT = [
    ("MESH:D1", "CAUSES", "β", "PMID:34", None),
    ("aspirin", "TREATS", "pain, acute", "PMID:12", 1999),
]
COMMAS = CLEAN.replace("pain, acute", '"pain, acute"').replace("\t", ",")
SAVED = {
    "clean": CLEAN,
    "commas": COMMAS,
    "spaced commas": COMMAS.replace(",T", ", T").replace(',"', ', "'),
    "semicolons": CLEAN.replace("\t", ";"),
    "bars": CLEAN.replace("\t", "|"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "My table, from June\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n\t\t\t\t\n"),
    "comment": CLEAN + "# the end\n",
    "joined": CLEAN + CLEAN,
    "quoted tabs": "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in CLEAN.splitlines()),
    "trailing tabs": CLEAN.replace("1999", "1999\t\t"),
    "letter case": CLEAN.replace("subject", "Subject")
    .replace("pmid", "PubMed ID")
    .replace("TREATS", "treats")
    .replace("MESH", "mesh"),
    "dates": CLEAN.replace("year", "Date").replace("1999", "31.12.1999").replace("34\t", "34\tNA"),
    "floats": CLEAN.replace("12\t1999", "12.0\t1999.0").replace("34", "PMID: 34"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "t").write_bytes(SAVED[form].encode())
    assert facts_of(tmp_path / "t", query=EVIDENCE) == MEANT


def test_gzip_zip_and_folders_are_opened(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / ".DS_Store").write_bytes(b"\0\1")
    (tmp_path / "in" / "t.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("README", "About this table")
        archive.writestr("t.tsv", CLEAN)
    assert (
        facts_of(tmp_path / "in", query=EVIDENCE)
        == facts_of(tmp_path / "t.zip", query=EVIDENCE)
        == MEANT
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1999", "1/2/99"), 'line 2: "1/2/99" holds no four-digit year'),
        (
            CLEAN.replace("\t34\t", "\t34"),
            "line 3: it has 4 fields, and the header on line 1 has 5",
        ),
        (CLEAN.replace("aspirin", ""), "line 2: a concept is missing"),
        (
            CLEAN.replace("34", "3.4E+07"),
            "line 3: the document id .* was saved as a formatted number",
        ),
        (CLEAN.replace("34", "3A"), 'line 3: "3A" is not a PMID'),
        (CLEAN.replace("aspirin", "x" * 2000), "line 2: a concept is longer than 1,000"),
        (COMMAS.replace('acute"', "acute"), "line 2: its quoting is broken"),
        (CLEAN.replace("year", "pmid"), 'line 1: two columns are called "pmid"'),
        (CLEAN.replace("β", "é").encode("latin-1"), "line 3: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "cannot be read"),
        ("gene\tpmid\tyear\n7\t1\t2000\n", "--column concept=gene"),
        ("concept\tpmid\nx\t\n", "line 2: a mention needs a document"),
        ("a\tb\n", "no rows to load"),
        ("", "it is empty"),
    ],
    ids=range(15),
)
def test_bad_input_names_its_line_and_cause(tmp_path, content, message):
    (tmp_path / "t").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=message):
        facts_of(tmp_path / "t")


def test_a_quoted_cell_may_span_lines_and_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_LINES", 2)
    text = 'a,b,sentence,year\nx,y,One,2000\nx,z,"Two,\n""lines""",2000\n'
    (tmp_path / "t").write_text(text)
    assert facts_of(tmp_path / "t", query="SELECT sentence FROM evidence ORDER BY 1") == [
        ("One",),
        ('Two, "lines"',),
    ]
    (tmp_path / "t").write_text(text + "y,z,Three,soon\n")
    with pytest.raises(InputError, match="line 5"):
        facts_of(tmp_path / "t")


@pytest.mark.parametrize(
    "date",
    [
        "2019",
        "2019-03-04",
        "4/3/2019",
        "04.03.2019",
        "Mar 4, 2019",
        "20190304",
        "2018 Dec-2019 Jan",
        "2019-03-04T20:20:00Z",
    ],
)
def test_the_year_of_a_date(date):
    assert cells.year(date) == 2019


def test_columns_namespaces_and_descriptions(tmp_path):
    mentions = write_table(
        tmp_path / "m.tsv", "gene pmid", [(7157, "1;2"), ("tp53", 3), ("entrez:7157", 4)]
    )
    genes = write_table(
        tmp_path / "g.tsv",
        "id symbol name synonyms type",
        [(7157, "TP53", "tumor protein", "p53 | LFS1", "gngm,aapp")],
    )
    options = {"column": {"concept": "gene"}, "namespace": "ncbigene"}
    query = """SELECT id, name, symbol, synonyms, types, labels, (SELECT count(*) FROM mention)
        FROM concept"""
    assert facts_of(mentions, genes, query=query, **options) == [
        (
            "NCBIGene:7157",
            "tumor protein",
            "TP53",
            ["LFS1", "p53"],
            ["aapp", "gngm"],
            ["Chemical", "Gene"],
            4,
        )
    ]


def test_an_accent_has_one_spelling(tmp_path):
    table = write_table(tmp_path / "t.tsv", "a b", [("caf\u00e9", "x"), ("cafe\u0301", "y")])
    assert facts_of(table, query="SELECT count(*) FROM concept") == [(3,)]


def test_an_empty_same_as_joins_nothing(tmp_path):
    table = write_table(tmp_path / "t.tsv", "id same_as", [("a", None), ("b", None), ("c", "d")])
    assert facts_of(table, query="SELECT id FROM concept ORDER BY 1") == [("a",), ("b",), ("d",)]


def test_symmetric_statements_are_one_and_rows_without_documents_are_their_own(tmp_path):
    rows = [("x", p, "y", 2000) for p in ("BINDS", "CAUSES")] + [
        ("y", p, "x", 2000) for p in ("BINDS", "CAUSES")
    ]
    table = write_table(
        tmp_path / "t.tsv",
        "subject predicate object year",
        [*rows, *rows, ("x", "BINDS", "y", 2001)],
    )
    query = """SELECT subject, predicate, count(DISTINCT document) FROM evidence
        GROUP BY ALL ORDER BY ALL"""
    assert facts_of(table, symmetric=["binds"], query=query) == [
        ("x", "BINDS", 2),
        ("x", "CAUSES", 1),
        ("y", "CAUSES", 1),
    ]


def test_a_name_joins_only_the_one_concept_of_its_vocabulary():
    names = [("MESH:D1", "Cold"), ("UMLS:C1", "Cold"), ("MESH:D2", "Zinc")]
    bare = ["cold", "MESH:cold", "zinc", "UMLS:Zinc"]
    found = canonical_ids([*bare, *dict(names)], names, [], [])
    assert [found[name] for name in bare] == ["cold", "MESH:D1", "MESH:D2", "UMLS:Zinc"]


IDS = st.sampled_from(["a", "A", "b", "X:1", "X:2", "X:a", "Y:1", "Y:b"])


@given(
    st.lists(st.tuples(IDS, st.sampled_from("abc"))),
    st.lists(st.tuples(IDS, IDS), max_size=3),
    st.randoms(),
)
def test_identity_ignores_order(names, same, random):
    ids = sorted({id_ for id_, _ in names} | {id_ for pair in same for id_ in pair} | {"a", "A"})
    found = canonical_ids(ids, names, same, [])
    assert (
        canonical_ids(*(random.sample(rows, len(rows)) for rows in (ids, names, same)), []) == found
    )
    assert all(found[one] == found[other] for one, other in same)


@pytest.mark.parametrize(
    ("heading", "cited"), [("Pubmed ID", "77"), ("Publication Source", "PUBMED:77")]
)
def test_biogrid(tmp_path, heading, cited):
    header = [
        "#BioGRID Interaction ID",
        "Entrez Gene Interactor A",
        *"cdefghijklmn",
        heading,
        "p",
        "q",
        "r",
    ]
    rows = [
        [
            1,
            10,
            entrez,
            100,
            own,
            "-",
            "-",
            "ACE",
            symbol,
            "X|Y",
            "-",
            "Two-hybrid",
            "physical",
            "Li S (2004)",
            cited,
            9606,
            11,
            "-",
        ]
        for entrez, own, symbol in [(20, 201, "nsp1"), (20, 202, "nsp2"), ("-", 300, "ORF9")]
    ]
    (tmp_path / "b").write_text("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))
    assert facts_of(tmp_path / "b", query=EVIDENCE.replace("year", "year, system, species")) == [
        (
            f"BIOGRID:{own}",
            "INTERACTS_WITH",
            "NCBIGene:10",
            "PMID:77",
            2004,
            "Two-hybrid",
            "11|9606",
        )
        for own in (201, 202, 300)
    ]
