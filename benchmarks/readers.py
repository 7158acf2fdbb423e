"""From files to claims."""

import gzip
import re
from importlib.util import find_spec

from lbdgraph.loaders.reading import read_batch
from lbdgraph.options import Reading
from lbdgraph.progress import silent

import generate
from timing import DATA, report, seconds

COPIES = 20  # of a file of 274 real records


def run(folder):
    def rate(file, kind, **options):
        def read():
            with read_batch([file], Reading(**options), silent) as draft:
                counts.append(draft.read[kind])

        counts = []
        return 1 / seconds(read, 7) * counts[0]

    report(
        "table of mentions (gene2pubmed)",
        rate(DATA / "interactions/gene2pubmed-human.tsv.gz", "mentions", column="concept=gene"),
        "rows/s",
    )
    report(
        "table of predications (Hetionet)",
        rate(DATA / "literature/hetionet/predications.tsv.gz", "predications"),
        "rows/s",
    )
    report("SemMedDB CSV", rate(generate.semmeddb(folder, 1_000_000)[0], "predications"), "rows/s")
    entities = generate.pubtator(folder, 160_000, 60_000)[0]
    report("PubTator3's table of entities", rate(entities, "mentions"), "rows/s")

    text = gzip.decompress((DATA / "literature/medline/Sample1.xml.gz").read_bytes()).decode(
        "latin-1"
    )
    records = "".join(re.findall("<PubmedArticle>.*?</PubmedArticle>", text, re.S)) * COPIES
    file, peer = folder / "pubmed.xml.gz", {}
    file.write_bytes(gzip.compress(f"<PubmedArticleSet>{records}</PubmedArticleSet>".encode()))
    if find_spec("pubmed_parser"):
        from pubmed_parser import parse_medline_xml

        peer = {
            "peer": "pubmed-parser",
            "theirs": 274 * COPIES / seconds(lambda: list(parse_medline_xml(str(file))), 7),
        }
    report("PubMed XML", rate(file, "documents"), "records/s", **peer)
