"""SemMedDB's PREDICATION, CITATIONS, SENTENCE and GENERIC_CONCEPT, as CSV or MySQL dumps."""

import csv
import re
from collections.abc import Callable
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph import spelling
from lbdgraph.arrays import ahead, places_within
from lbdgraph.errors import InputError
from lbdgraph.inputs import Input
from lbdgraph.loaders.claims import BatchWriter
from lbdgraph.loaders.formats import mysql
from lbdgraph.options import Reading

_PREDICATION = """PREDICATION_ID SENTENCE_ID PMID PREDICATE SUBJECT_CUI SUBJECT_NAME SUBJECT_SEMTYPE
    SUBJECT_NOVELTY OBJECT_CUI OBJECT_NAME OBJECT_SEMTYPE OBJECT_NOVELTY"""
_SENTENCE = "SENTENCE_ID PMID TYPE NUMBER SENT_START_INDEX"
# The CSV files have no header, so a table is known by the shape of its first row.
_SHAPES = [
    ("PREDICATION", _PREDICATION, r"\d+\t\d+\t\d+\t\w+(\t[^\t]*){8}"),
    (
        "PREDICATION",
        f"{_PREDICATION} FACT_VALUE MOD_SCALE MOD_VALUE",
        r"\d+\t\d+\t\d+\t\w+(\t[^\t]*){11}",
    ),
    ("CITATIONS", "PMID ISSN DP EDAT PYEAR", r"\d+\t(\d{4}-\w{4}|N|)\t[^\t]*\t[^\t]*\t\d{4}"),
    (
        "SENTENCE",
        f"{_SENTENCE} SENT_END_INDEX HEADER NORMALIZED SENTENCE",
        r"\d+\t\d+\t(ti|ab)(\t\d+){3}(\t[^\t]*){3}",
    ),
    (
        "SENTENCE",
        f"{_SENTENCE} SENTENCE SENT_END_INDEX HEADER NORMALIZED",
        r"\d+\t\d+\t(ti|ab)(\t\d+){2}(\t[^\t]*){4}",
    ),
    ("GENERIC_CONCEPT", "CONCEPT_ID CUI PREFERRED_NAME", r"\d+\tC\d{7}\t[^\t]*"),
]
# A header must have all of these. With fewer, it is a plain table's.
_HEADERS = {
    "PREDICATION": _PREDICATION,
    "CITATIONS": "PMID ISSN PYEAR",
    "SENTENCE": f"{_SENTENCE} SENTENCE",
    "GENERIC_CONCEPT": "CONCEPT_ID CUI PREFERRED_NAME",
}
_ID = r"^(C\d{7}|\d+)(\|\d+)*$"


def recognises(file: Input, options: Reading) -> bool:
    return _is_dump(file) or (not options.column and _layout(file) is not None)


def read(file: Input, options: Reading, batch: BatchWriter) -> None:
    file.forgiving = True
    if _is_dump(file):
        blocks = mysql.dump_rows(file, batch)
    elif layout := _layout(file):
        name, columns, separator, above = layout
        file.read_lines(above)
        tables = mysql.csv_rows(file, columns, separator, batch)
        # NLM's own files have nothing above their rows, and no stray spaces.
        blocks = ((name, _trimmed(rows) if above else rows) for rows in tables)
    else:
        raise InputError(file.name, "its first row is not that of a SemMedDB table.", 1)
    for name, rows in ahead(blocks):
        if name not in _TABLES:
            batch.skipped[f"rows of {name}, a table that is not read"] += len(rows)
            continue
        try:
            _TABLES[name](rows, batch)
        except KeyError as error:
            raise InputError(
                file.name, f"its {name} table lacks a column: {error.args[0]}."
            ) from None


def _is_dump(file: Input) -> bool:
    return bool(re.search(r"^(-- MySQL dump|CREATE TABLE |INSERT INTO )", file.start, re.M))


def _layout(file: Input) -> tuple[str, list[str], str, int] | None:
    """The table, its columns, its separator, and how many lines stand above its rows."""
    for (above, line), separator in product(enumerate(file.head[:5]), ",\t;"):
        row = line[:50_000].rstrip("\\\n")
        cells = next(csv.reader([row], delimiter=separator, escapechar="\\"), [])
        # A shape alone says too little, unless the file is as NLM wrote it.
        is_first = separator == "," and not "".join(file.head[:above]).strip()
        for name, columns, shape in _SHAPES * is_first:
            if len(cells) == len(columns.split()) and re.fullmatch(shape, "\t".join(cells)):
                return name, columns.split(), separator, above
        names = ["_".join(cell.upper().split()) for cell in cells]
        for name, columns in _HEADERS.items():
            if len(set(names)) == len(names) and set(columns.split()) <= set(names):
                return name, names, separator, above + 1
    return None


def _trimmed(rows: pa.Table) -> pa.Table:
    return pa.table([pc.utf8_trim_whitespace(cells) for cells in rows.columns], rows.column_names)


def _matching(rows: pa.Table, batch: BatchWriter, **patterns: str) -> pa.Table:
    """The official releases have rows with shifted or missing fields."""
    sound = np.ones(len(rows), bool)
    for column, pattern in patterns.items():
        cells = rows[column].combine_chunks().dictionary_encode()
        matches = pc.match_substring_regex(cells.dictionary, pattern).take(cells.indices)
        sound &= matches.fill_null(False).to_numpy(zero_copy_only=False)
    batch.skipped["rows with shifted or missing fields, as in SemMedDB's releases"] += int(
        (~sound).sum()
    )
    return rows if sound.all() else rows.filter(sound)


def _prefixed(prefix: pa.Array | str, ids: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(prefix, ids, "")


def _predications(rows: pa.Table, batch: BatchWriter) -> None:
    rows = _matching(
        rows,
        batch,
        PMID=r"^[1-9]\d*$",
        PREDICATE=r"^[A-Za-z]\w{0,99}$",
        SUBJECT_CUI=_ID,
        OBJECT_CUI=_ID,
    )
    batch.read["predications"] += len(rows)
    # A query's result may have the years and sentences joined in.
    if "PYEAR" in rows.column_names:
        _date(rows.filter(pc.fill_null(pc.not_equal(rows["PYEAR"], ""), False)), batch)
    if not len(rows):
        return
    for end in ("SUBJECT", "OBJECT"):
        rows = _one_concept_a_row(rows, end)
        described = [f"{end}_{part}" for part in ("CUI", "NAME", "SEMTYPE", "NOVELTY")]
        ids, names, types, novelty = (
            rows.select(described).group_by(described, use_threads=False).aggregate([]).columns
        )
        generic = pc.if_else(pc.equal(novelty, "0"), "yes", pa.scalar(None, pa.string()))
        for field, values in {
            "label": pc.utf8_trim_whitespace(names),
            "type": types,
            "generic": generic,
        }.items():
            batch.add("descriptions", concept=ids, field=field, value=values)
    predicates = rows["PREDICATE"].combine_chunks().dictionary_encode()
    batch.add(
        "predications",
        subject=rows["SUBJECT_CUI"],
        predicate=pa.array(map(spelling.predicate, predicates.dictionary.to_pylist())).take(
            predicates.indices
        ),
        object=rows["OBJECT_CUI"],
        document=_prefixed("PMID:", rows["PMID"]),
        sentence_id=rows["SENTENCE_ID"],
        sentence=_tidied(rows["SENTENCE"]) if "SENTENCE" in rows.column_names else None,
    )


def _one_concept_a_row(rows: pa.Table, end: str) -> pa.Table:
    """A CUI stands for the gene ids piped after it. Gene ids alone give a row each."""
    ids = pc.split_pattern(rows[f"{end}_CUI"].combine_chunks(), "|")
    names = pc.split_pattern(rows[f"{end}_NAME"].combine_chunks().fill_null(""), "|")
    is_cui = pc.starts_with(rows[f"{end}_CUI"], "C").to_numpy()
    counts = np.where(is_cui, 1, ids.value_lengths().to_numpy())
    row, place = np.repeat(np.arange(len(rows)), counts), places_within(counts)
    named = place < names.value_lengths().to_numpy()[row]
    id_ = ids.values.take(ids.offsets.to_numpy()[row] + place)
    name = names.values.take(pa.array(names.offsets.to_numpy()[row] + place, mask=~named))
    rows = rows.drop_columns([f"{end}_CUI", f"{end}_NAME"])
    rows = rows.take(row) if len(row) > len(rows) else rows
    rows = rows.append_column(
        f"{end}_CUI", _prefixed(pc.if_else(is_cui[row], "UMLS:", "NCBIGene:"), id_)
    )
    return rows.append_column(f"{end}_NAME", pc.if_else(pc.equal(name, ""), None, name))


def _citations(rows: pa.Table, batch: BatchWriter) -> None:
    batch.read["documents"] += _date(rows, batch)


def _date(rows: pa.Table, batch: BatchWriter) -> int:
    """Returns how many of the rows gave a year."""
    rows = _matching(rows, batch, PMID=r"^[1-9]\d*$", PYEAR=r"^(1[6-9]|2[01])\d\d$")
    batch.add("documents", document=_prefixed("PMID:", rows["PMID"]), year=rows["PYEAR"])
    return len(rows)


def _tidied(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, r"\s{2,}|\t", " "))
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _sentences(rows: pa.Table, batch: BatchWriter) -> None:
    rows = _matching(rows, batch, PMID=r"^[1-9]\d*$", SENTENCE=r"\S")
    batch.read["sentences"] += len(rows)
    documents = _prefixed("PMID:", rows["PMID"])
    texts = _tidied(rows["SENTENCE"])
    batch.add("sentences", document=documents, sentence_id=rows["SENTENCE_ID"], sentence=texts)
    titles = pc.and_(pc.equal(rows["TYPE"], "ti"), pc.equal(rows["NUMBER"], "1"))
    batch.add("documents", document=documents.filter(titles), title=texts.filter(titles))


def _generic(rows: pa.Table, batch: BatchWriter) -> None:
    rows = _matching(rows, batch, CUI=r"^C\d{7}$")
    batch.read["concepts"] += len(rows)
    batch.add("descriptions", concept=_prefixed("UMLS:", rows["CUI"]), field="generic", value="yes")


_TABLES: dict[str, Callable[[pa.Table, BatchWriter], None]] = {
    "PREDICATION": _predications,
    "CITATIONS": _citations,
    "SENTENCE": _sentences,
    "GENERIC_CONCEPT": _generic,
}
