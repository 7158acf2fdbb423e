"""Every native format: on files written here, on real ones, and on damaged ones."""

import bz2
import contextlib
import csv
import datetime
import gzip
import io
import json
import lzma
import os
import random
import tarfile

import openpyxl
import pytest

from lbdgraph import InputError, LbdgraphError, inputs
from lbdgraph.loaders.formats.sentences import sentence_starts
from lbdgraph.loaders.reading import read_batch
from lbdgraph.options import Reading
from lbdgraph.progress import silent

import native
from support import facts_of, shared

FUZZ_ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
EVIDENCE = (
    "SELECT subject, predicate, object, document, year, sentence_words(sentence) FROM evidence"
)
MENTIONS = "SELECT concept, document, sentence FROM mention"
CONCEPTS = "SELECT id, name, types, synonyms FROM concept"
EVERYTHING = " UNION ALL ".join(
    f"SELECT t::VARCHAR FROM ({q}) t" for q in (EVIDENCE, MENTIONS, CONCEPTS)
)


@pytest.fixture
def facts(tmp_path):
    def facts(query, *texts, **options):
        for number, text in enumerate(texts):
            (tmp_path / str(number)).write_bytes(text if isinstance(text, bytes) else text.encode())
        files = [tmp_path / str(number) for number in range(len(texts))]
        return facts_of(*files, query=f"{query} ORDER BY ALL", **options)

    return facts


def test_semmeddb(facts):
    citations = [
        (11, "1234-567X", "1999 Dec", "1999-1-1", 1999),
        (12, None, "2001", "2001-1-1", 2001),
    ]
    text = native.SENTENCE.replace(" (", "\n(")
    as_csv = [
        native.mysql_csv([(*row, None, None, None) for row in native.SEMMED_ROWS]),
        native.mysql_csv(citations),
        native.mysql_csv(
            [
                (69, 11, "ti", 1, 0, "A title.", 9, None, None),
                (70, 11, "ab", 1, 0, text, 9, None, None),
            ]
        ),
        native.mysql_csv([(1, "C0000002", "Cold"), (2, "C0000777", "Unused")]),
    ]
    as_dump = [
        native.ALL["semmeddb dump"]
        + native.mysql_dump("CITATIONS", "PMID ISSN DP EDAT PYEAR", citations),
        native.mysql_dump(
            "SENTENCE",
            "SENTENCE_ID PMID TYPE NUMBER SENTENCE",
            [(70, 11, "ab", 1, native.SENTENCE)],
        ),
    ]
    assert (
        facts(EVIDENCE, *as_csv)
        == facts(EVIDENCE, *as_dump)
        == [
            ("NCBIGene:22", "COMPARED_WITH", "UMLS:C0000004", "PMID:12", 2001, None),
            ("NCBIGene:33", "COMPARED_WITH", "UMLS:C0000004", "PMID:12", 2001, None),
            ("UMLS:C0000001", "NEG_INHIBITS", "UMLS:C0000003", "PMID:11", 1999, native.SENTENCE),
            ("UMLS:C0000001", "TREATS", "UMLS:C0000002", "PMID:11", 1999, native.SENTENCE),
        ]
    )
    assert facts("SELECT name, generic FROM concept", *as_csv) == [
        ("A2", None), ("B3", None), ("Cold),(", True), ("IL6 gene", None),
        ('The "Patient"', True), ("Zn's, a", None),
    ]  # fmt: skip
    assert facts("SELECT title FROM document WHERE id = 'PMID:11'", *as_csv) == [("A title.",)]
    with pytest.raises(InputError, match="line 2: it has 3 fields, not 12"):
        facts(EVIDENCE, native.mysql_csv([native.SEMMED_ROWS[0], (1, 2, 3)]))
    with pytest.raises(InputError, match="line 17: its INSERT statement is broken or cut short"):
        facts(EVIDENCE, native.ALL["semmeddb dump"][:-60])


@pytest.mark.parametrize("separator", "\t;")
@pytest.mark.parametrize("above", ["", "My export\n\n"])
def test_semmeddb_saved_with_a_header_and_another_separator(facts, separator, above):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [native.SEMMED_COLUMNS.split(), *native.SEMMED_ROWS]
    )
    assert facts(EVERYTHING, above + text.getvalue()) == facts(
        EVERYTHING, native.ALL["semmeddb csv"]
    )


def test_semmeddb_with_spaces_in_its_header_and_around_its_cells(facts):
    text, header = io.StringIO(), native.SEMMED_COLUMNS.title().split()
    csv.writer(text).writerow(name.replace("_", " ") for name in header)
    csv.writer(text).writerows([f" {cell} " for cell in row] for row in native.SEMMED_ROWS)
    assert facts(EVERYTHING, text.getvalue()) == facts(EVERYTHING, native.ALL["semmeddb csv"])


def test_years_joined_to_semmeddbs_predications_are_not_counted_as_documents(tmp_path):
    row = "1 2 3 TREATS C0000001 a phsu 1 C0000002 b dsyn 1 1999"
    lines = [f"{native.SEMMED_COLUMNS} PYEAR", row, row]
    (tmp_path / "f").write_text("".join(",".join(line.split()) + "\n" for line in lines))
    with read_batch([tmp_path / "f"], Reading(), silent) as draft:
        assert draft.read == {"predications": 2}


@pytest.mark.parametrize("separator", ",\t")
def test_tables_that_only_resemble_semmeddbs(facts, separator):
    def saved(*lines):
        return "".join(separator.join(line.split()) + "\n" for line in lines)

    joined = saved(
        f"{native.SEMMED_COLUMNS} PYEAR SENTENCE",
        "1 2 3 TREATS C0000001 a phsu 1 C0000002 b dsyn 1 1999 Yes.",
    )
    assert facts(EVIDENCE, joined) == [
        ("UMLS:C0000001", "TREATS", "UMLS:C0000002", "PMID:3", 1999, "Yes.")
    ]
    own, columns = saved("CUI PREFERRED_NAME", "C0000001 Zinc"), ["id=cui", "name=preferred_name"]
    assert facts("SELECT name, generic FROM concept", own, column=columns) == [("Zinc", None)]
    with pytest.raises(InputError, match=r"not recognised.* to be: CUI, PREFERRED_NAME"):
        facts(CONCEPTS, own)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pubtator", "\tNovel\n", "  \n"),
        ("pubtator", "\n", "  \n"),
        ("pubtator_entities", "\n", "\t\n"),
        ("pubtator_relations", "\n", "\t\n"),
        ("kgx_edges", "\tbiolink", "\t biolink"),
        ("mitab", "entrez gene", "Entrez Gene"),
        ("biogrid_tab", "9606", "9606.0"),
    ],
)
def test_what_editors_and_spreadsheets_change_makes_no_difference(facts, name, old, new):
    text, query = native.ALL[name], f"{EVERYTHING} UNION ALL SELECT species FROM concept"
    assert old in text and facts(query, text.replace(old, new)) == facts(query, text)


def test_semreps_three_formats_agree(facts):
    assert facts(EVIDENCE, native.SEMREP_FIELDED) == [
        ("UMLS:C0000001", "NEG_INHIBITS", "NCBIGene:3569", "PMID:11", None, native.SENTENCE),
        ("UMLS:C0000001", "TREATS", "UMLS:C0000002", "PMID:11", None, native.SENTENCE),
    ]
    assert (
        facts(EVERYTHING, native.SEMREP_FIELDED)
        == facts(EVERYTHING, native.SEMREP_PLAIN)
        == facts(EVERYTHING, native.SEMREP_XML)
    )


def test_pubtators_three_formats_agree(facts):
    title, first, second = (
        "Zinc and colds.",
        "In mice, e.g. B6, IL6 rose.",
        "p53 and V1M fell with tea.",
    )
    assert [row[::2] for row in facts(MENTIONS, native.PUBTATOR)] == [
        ("MESH:D000001", title), ("MESH:D000002", title), ("NCBIGene:10090", first),
        ("NCBIGene:3569", first), ("NCBIGene:7157", second), ("NCBITaxon:10090", first),
        ("TMVAR:p|SUB|V|1|M", second),
    ]  # fmt: skip
    assert facts(EVIDENCE, native.PUBTATOR) == [
        ("MESH:D000001", "TREATS", "MESH:D000002", "PMID:11", None, title),
        ("NCBIGene:10090", "INTERACTS_WITH", "TMVAR:p|SUB|V|1|M", "PMID:11", None, None),
    ]
    one_a_line = json.dumps(native.bioc_document()) + "\n"
    for other in (native.BIOC_JSON, native.BIOC_XML, one_a_line * 2):
        assert facts(EVERYTHING, other) == facts(EVERYTHING, native.PUBTATOR)
    bulk = native.PUBTATOR_ENTITIES, native.PUBTATOR_RELATIONS
    assert facts(EVIDENCE, *bulk) == [
        ("MESH:D000001", "TREATS", "MESH:D000002", "PMID:11", None, None)
    ]
    assert facts(CONCEPTS, *bulk)[0] == ("MESH:D000001", "Zinc", ["Chemical"], [])


def test_sentences():
    parts = ["E. coli grew (Fig. 2), as Li et al. Found. ", "mRNA rose 1.5 vs. 2. ", "Why?"]
    assert sentence_starts("".join(parts)) == [0, len(parts[0]), len(parts[0] + parts[1])]


def test_a_heading_by_name_and_by_id_is_one_concept(facts):
    xml = native.pubmed((11, "1998 Dec-1999 Jan", ["D000001:Zinc", "D000002:Common Cold"]))
    documents = "SELECT id, year, title, publication_type FROM document"
    assert (
        facts(documents, xml)
        == facts(documents, native.MEDLINE)
        == [("PMID:11", 1999, "On paper 11.", "Journal Article")]
    )
    other = native.pubmed((12, 2000, ["D000001:Zinc"]))
    for mesh in (native.MESH_XML, native.MESH_ASCII):
        assert facts(
            "SELECT id, name, types, synonyms, tree FROM concept", native.MEDLINE, other, mesh
        ) == [
            ("MESH:D000001", "Zinc", [], [], None),
            ("MESH:D000002", "Common Cold", ["Disease"], ["Coryza"], ["C01.748"]),
        ]


def test_interactions(facts):
    query = (
        "SELECT subject, predicate, object, document, year, system, species, score FROM evidence"
    )
    human = (
        "NCBIGene:60",
        "INTERACTS_WITH",
        "UniProtKB:P1",
        "PMID:77",
        2004,
        "two hybrid",
        "9606",
        0.5,
    )
    assert facts(query, native.MITAB) == [
        ("INTACT:EBI-3", "NEG_INTERACTS_WITH", "UniProtKB:P1", *human[3:6], "10090|9606", 0.5),
        human,
    ]
    assert facts(query, native.MITAB, organism="Human") == [human]
    assert facts(query, native.BIOGRID_TAB) == [
        (
            "LOCUS:YAL1",
            "INTERACTS_WITH",
            "NCBIGene:60",
            f"PMID:{pmid}",
            2004,
            "FRET",
            "4932|9606",
            None,
        )
        for pmid in (77, 78)
    ]
    with pytest.raises(InputError, match=r"no rows to load. Skipped: 1 rows of another organism"):
        facts(query, native.BIOGRID_TAB, organism=9606)


def test_kgx_in_its_tar(facts, tmp_path):
    with tarfile.open(tmp_path / "kg.tar.gz", "w:gz") as archive:
        for name, text in {"nodes": native.KGX_NODES, "edges": native.KGX_EDGES}.items():
            (tmp_path / name).write_text(text)
            archive.add(tmp_path / name, name)
    packed = (tmp_path / "kg.tar.gz").read_bytes()
    assert [row[:3] for row in facts(EVIDENCE, packed)] == [
        ("HP:3", "SUBCLASS_OF", "HP:1"),
        ("MONDO:2", "NEG_HAS_PHENOTYPE", "HP:1"),
    ]
    assert facts("SELECT id FROM document", packed) == [("PMID:7",)]
    assert facts(CONCEPTS, packed)[0] == ("HP:1", '"Long" toes', ["PhenotypicFeature"], [])


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Our screen"],
        [],
        ["A", "B", "PMID", "Date"],
        [7157, "x\ty", 12, datetime.date(1999, 3, 4)],
        ["z", "x y"],
    ]:
        book.active.append(row)
    book.create_sheet("Notes").append(["Thanks to all"])
    book.save(tmp_path / "t.xlsx")
    rows = facts_of(
        tmp_path / "t.xlsx", query="SELECT subject, object, year FROM evidence ORDER BY 1"
    )
    assert rows == [("7157", "x y", 1999), ("x y", "z", None)]
    book.active.append([datetime.datetime(2020, 9, 2), "x"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match=r"t.xlsx:Sheet, line 6: .* genes such as SEPT2"):
        facts_of(tmp_path / "t.xlsx")


@pytest.mark.parametrize("name", native.ALL)
def test_a_format_reads_the_same_packed_and_from_windows(facts, name):
    text = native.ALL[name]
    pack = random.Random(name).choice([gzip, bz2, lzma]).compress
    assert (
        facts(EVERYTHING, text)
        == facts(EVERYTHING, pack(("\ufeff" + text.replace("\n", "\r\n")).encode()))
        != []
    )


@pytest.mark.parametrize("name", native.ALL)
def test_damage_raises_nothing_but_our_own_error(tmp_path, name):
    rng, sound = random.Random(0), native.ALL[name].encode()
    bits = [
        *(bytes([b]) for b in b"\0\t\n|\"'\\<>[]{}(),:;-0 \xff"),
        b"9" * 30,
        b"null",
        b"\\ud800",
        "²".encode(),
    ]
    for _ in range(FUZZ_ROUNDS):
        damaged = sound
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged) + 1)
            damaged = (
                damaged[:at]
                + rng.choice([b"", *bits])
                + damaged[at + rng.choice([0, 1, 1, 5, 40, 9999]) :]
            )
        (tmp_path / "f").write_bytes(damaged)
        options = Reading(skip_bad_rows=rng.random() < 0.5)
        with (
            contextlib.suppress(LbdgraphError),
            read_batch([tmp_path / "f"], options, silent) as draft,
        ):
            assert draft.read


def test_xml_loads_no_dtd_and_no_entity(facts, tmp_path):
    (tmp_path / "x.dtd").write_text('<!ENTITY secret "leaked"> and this would not parse')
    xml = native.pubmed((11, 1999, ["D000001:Zinc"])).replace("absent.dtd", str(tmp_path / "x.dtd"))
    assert facts("SELECT title FROM document", xml.replace("On ", "&secret; ")) == [
        ("&secret; paper 11.",)
    ]
    with pytest.raises(InputError, match="line 2: it declares XML entities"):
        facts(MENTIONS, xml.replace('x.dtd">', f'x.dtd" [<!ENTITY e SYSTEM "{tmp_path}/x.dtd">]>'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            lambda: "a\tb\nx\ty\n" + "z" * (inputs.LONGEST_LINE + 1_000_000),
            "line 3: it is over 33,554,432 characters",
        ),
        (
            lambda: bz2.compress(b"a\tb\n" + (b"x" * 999 + b"\ty\n") * 70_000, 1),
            "unpacks to over 250 times",
        ),
        (lambda: "<collection>" + "<a>" * 5000, "XML is broken: Excessive depth"),
        (lambda: '{"documents": [{"passages": ' + "[" * 100_000, "nested too deeply"),
        (lambda: native.BIOC_JSON[:-40], r"line \d\d+: its JSON is broken"),
    ],
    ids=["line", "expansion", "xml depth", "json depth", "cut"],
)
def test_limits(facts, content, message):
    with pytest.raises(InputError, match=message):
        facts(EVIDENCE, content())


# File: what it holds by its own counts, then the concepts and cited documents that come of it.
REAL = {
    "semrep/test.ml.SDFy": ({"predications": 49}, 33, 2),
    "semrep/test.plain.SDy": ({"predications": 49}, 33, 0),
    "semrep/Sample2.txt.gz": ({"predications": 1849}, 1257, 350),  # 1,250 before genes are parted
    "semrep/sample1.txt.gz": ({"predications": 424}, 348, 76),
    "pubtator/CDR_TestSet.PubTator.txt.gz": (
        {"documents": 500, "mentions": 9809, "predications": 1066},
        1315,
        500,
    ),
    "pubtator/BioRED.Dev.PubTator.gz": (
        {"documents": 100, "mentions": 3533, "predications": 1162},
        956,
        100,
    ),
    "pubtator/demo_pubtator.biocjson.gz": (
        {"documents": 200, "mentions": 4116, "predications": 776},
        786,
        191,
    ),
    "pubtator/pubtator3.37026113_240614.json": (
        {"documents": 1, "mentions": 33, "predications": 1},
        8,
        1,
    ),
    "pubtator/22429397_abstract_240916.pubtator": (
        {"documents": 1, "mentions": 37, "predications": 10},
        18,
        1,
    ),
    "pubtator/bioconcepts2pubtator_offsets.sample.gz": (
        {"documents": 651, "mentions": 7539},
        1378,
        565,
    ),
    "pubtator/disease2pubtator.txt": ({"mentions": 696}, 397, 379),
    "medline/pubmed-balloongui-set.nbib.gz": ({"documents": 75, "mentions": 580}, 137, 51),
    "medline/pubmed20n1016.xml.gz": (
        {"documents": 26, "mentions": 306, "deletions": 262},
        229,
        None,
    ),
    "medline/Sample1.xml.gz": ({"documents": 274, "mentions": 3192}, 1253, None),
    "medline/sample_article_20301577.xml": ({"documents": 1}, 0, 0),
    "kgx/eds_marfan_kg_edges.tsv.gz": ({"predications": 7148}, 3000, 60),
    "swanson/pmid_dp_ti_mh_migraine_20241124.psv.gz": (
        {"documents": 1156, "mentions": 13269},
        1812,
        1156,
    ),
    "swanson/d2024.psv.gz": ({"concepts": 30764}, 30764, 0),
    "../interactions/native/BIOGRID-PROJECT-glioblastoma.zip": (
        {"predications": 36500},
        9334,
        5784,
    ),
    "../interactions/native/BIOGRID-ORGANISM-Bos_taurus-3.1.74.mitab": (
        {"predications": 94},
        109,
        39,
    ),
    "../interactions/native/intact-sc.txt": ({"predications": 20}, 19, 9),
    "../interactions/native/intact-dm.txt": ({"predications": 30}, 36, 5),
}


@pytest.mark.parametrize("name", REAL)
def test_real_files_give_their_true_counts(name):
    file, (read, concepts, documents) = shared(f"literature/{name}"), REAL[name]
    with read_batch([file], Reading(), silent) as draft:
        assert draft.read == read
    (found,) = facts_of(file, query="SELECT (SELECT count(*) FROM concept), count(*) FROM document")
    assert found == (concepts, found[1] if documents is None else documents)


@pytest.mark.parametrize(
    ("stem", "endings"),
    [
        ("semrep/test.ml.", ["SDFy", "SDy", "SDXy"]),
        ("pubtator/BioRED.Dev.", ["PubTator.gz", "BioC.XML.gz", "BioC.JSON.gz"]),
    ],
)
def test_real_formats_of_one_run_agree(stem, endings):
    first, *others = (
        sorted(facts_of(shared(f"literature/{stem}{end}"), query=EVERYTHING)) for end in endings
    )
    assert others == [first, first]
