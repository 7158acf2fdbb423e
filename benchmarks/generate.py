"""Seeded literatures in native formats, with hubs, topics, repeats and growth over the years."""

import gzip

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

PREDICATES = """PROCESS_OF LOCATION_OF TREATS PART_OF AFFECTS COEXISTS_WITH INTERACTS_WITH CAUSES
    ASSOCIATED_WITH STIMULATES INHIBITS AUGMENTS DISRUPTS PREDISPOSES PREVENTS NEG_TREATS"""
TYPES = np.array(["phsu", "gngm", "dsyn", "aapp", "neop", "gngm", "orch", "patf"])
_BLOCK = 1_000_000


def semmeddb(folder, rows, seed=0, concepts=None, first_pmid=1):
    """PREDICATION and CITATIONS. A document has five predications on average."""
    random, documents = np.random.default_rng(seed), rows // 5
    concepts = concepts or int(60 * rows**0.5)
    files = folder / f"PREDICATION-{seed}.csv.gz", folder / f"CITATIONS-{seed}.csv.gz"
    with gzip.open(files[0], "wb", 3) as sink:
        for start in range(0, rows, _BLOCK):
            numbers = np.arange(start, min(start + _BLOCK, rows))
            pmids = first_pmid + np.sort(random.choice(numbers, len(numbers))) // 5
            ends = [_concepts(random, pmids, concepts) for _ in range(2)]
            # Most of what is said of a pair is said with one predicate.
            usual = (ends[0] * 31 + ends[1]) % 97 / 97
            drawn = np.where(random.random(len(pmids)) < 0.8, usual, random.random(len(pmids)))
            columns = [
                numbers + 1,
                10 * pmids + numbers % 3,
                pmids,
                np.array(PREDICATES.split())[(16 * drawn**2).astype(int)],
            ]
            for end in ends:
                columns += [
                    _ids("C", end, 7),
                    _ids("Concept, no. ", end, 1),
                    TYPES[end % 8],
                    (end >= 20).astype(int),
                ]
            _write(columns, sink)
    pmids = first_pmid + np.arange(documents + 1)
    years = _years(len(pmids))
    with gzip.open(files[1], "wb", 3) as sink:
        _write([pmids, ["0000-0000"] * len(pmids), years, years, years], sink)
    return files


def pubtator(folder, documents, concepts, seed=0, first_pmid=1):
    """PubTator3's bulk table of entities, six to a document, and a table of years."""
    random, pmids = np.random.default_rng(seed), first_pmid + np.arange(documents).repeat(6)
    files, ids = (
        (folder / f"bioconcepts2pubtator3-{seed}.gz", folder / f"years-{seed}.csv"),
        _concepts(random, pmids, concepts),
    )
    kinds = np.array(["Chemical", "Disease"])[ids % 2]
    with gzip.open(files[0], "wb", 3) as sink:
        _write(
            [pmids, kinds, _ids("MESH:D", ids, 6), _ids("word", ids, 1), kinds],
            sink,
            delimiter="\t",
            quoting_style="none",
        )
    csv.write_csv(
        pa.table({"pmid": first_pmid + np.arange(documents), "year": _years(documents)}), files[1]
    )
    return files


def _concepts(random, pmids, size):
    """By Zipf's law: over all concepts, or over those of the document's topic."""
    ranks = (size ** random.random(len(pmids))).astype(np.int64) - 1
    topics = (size ** (pmids * 0.6180339887 % 1)).astype(np.int64)
    near = (topics * 7919 + (300 ** random.random(len(pmids))).astype(np.int64)) % size
    return np.where(random.random(len(pmids)) < 0.35, ranks, near)


def _years(count):
    """From 1980 to 2020, with 6% more each year."""
    return (1980 + np.log1p(np.linspace(0, 1.06**41 - 1.001, count)) / np.log(1.06)).astype(int)


def _ids(prefix, numbers, width):
    return pc.binary_join_element_wise(
        prefix, pc.utf8_lpad(pc.cast(numbers, pa.string()), width, "0"), ""
    )


def _write(columns, sink, **options):
    table = pa.table(columns, names=[str(number) for number in range(len(columns))])
    csv.write_csv(table, sink, csv.WriteOptions(include_header=False, **options))
