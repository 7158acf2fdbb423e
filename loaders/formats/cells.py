"""Turn one cell into a value. Each raises ValueError with the words that the user will read."""

import math
import re

from lbdgraph import spelling

MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n"})
LONGEST_ID = 1000  # Neo4j's indexes refuse keys over about 8 kB
_YEAR = re.compile(r"(?<![\d.,])(1[6-9]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)|(?<=\d\.)(\d{4})$")
_MANGLED = re.compile(r"\d{1,2}-(?:Feb|Mar|Sep|Oct|Dec)|\d{4}-\d\d-\d\d 00:00:00")


def text(cell: str) -> str | None:
    cell = spelling.tidy(cell)
    return None if cell.lower() in MISSING else cell


def name(cell: str) -> str | None:
    """As `text`, but NA is a gene and NaN a compound."""
    cell = spelling.tidy(cell)
    return None if cell in ("", "-", "N/A", "#N/A", "NULL", "\\N") else cell


def concept(cell: str, namespace: str | None = None) -> str:
    if name(cell) is None:
        raise ValueError("a concept is missing")
    if len(cell) > LONGEST_ID:
        raise ValueError(f"a concept is longer than {LONGEST_ID:,} characters")
    if _MANGLED.fullmatch(cell):
        raise ValueError(f'"{cell}" is a date: a spreadsheet does that to genes such as SEPT2')
    # A column of numeric ids with a gap in it is saved as 7157.0.
    return spelling.concept_id(re.sub(r"^\s*(\d+)\.0\s*$", r"\1", cell), namespace)


def documents(cell: str) -> str | None:
    """One id, or several joined by a bar."""
    if cell.isascii() and cell.isdigit() and len(cell) < 10 and cell[0] != "0":
        return "PMID:" + cell
    if text(cell) is None:
        return None
    if len(cell) > LONGEST_ID and not re.search("[|;,]", cell):
        raise ValueError(f"a document id is longer than {LONGEST_ID:,} characters")
    if re.fullmatch(r"\s*(\d{1,3}([,. '\xa0\u202f]\d{3})+|\d[.,]\d+[eE]\+?\d+)\s*", cell):
        raise ValueError(
            f'the document id "{cell}" was saved as a formatted number. Save it as text'
        )
    # A DOI can hold commas and semicolons.
    parts = re.split(r"\|" if "/" in cell else "[|;,]", cell)
    return "|".join(spelling.document_id(part.strip()) for part in parts if part.strip()) or None


def pmids(cell: str) -> str | None:
    """As `documents`, but a slip of the keyboard does not become a document of its own."""
    found = documents(cell)
    if found and not all(
        re.match(r"PMID:\d+$|PMC\d+$|(?!PMID)\w+:\S", i) for i in found.split("|")
    ):
        raise ValueError(f'"{cell}" is not a PMID. For other ids, call the column "document"')
    return found


def year(cell: str) -> int | None:
    """The year in a date of any spelling. Of a range, the later: that cannot leak."""
    if text(cell) is None:
        return None
    years = [int(a or b) for a, b in _YEAR.findall(re.sub(r"[T ]\d\d?:\d\d.*", "", cell.strip()))]
    if not years or not 1600 <= max(years) < 2200:
        raise ValueError(f'"{cell}" holds no four-digit year. Correct it, or leave it empty')
    return max(years)


def flag(cell: str) -> bool:
    word = (text(cell) or "no").lower()
    if word not in ("yes", "y", "true", "t", "1", "no", "n", "false", "f", "0"):
        raise ValueError(f'"{cell}" is neither yes nor no')
    return word[0] in "yt1"


def number(cell: str) -> float | None:
    if text(cell) is None:
        return None
    if re.fullmatch(r"\s*-?[1-9]\d{0,2},\d{3}\s*", cell):
        raise ValueError(f'the comma in "{cell}" could mark decimals or thousands')
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f'"{cell}" is not a number')
    return value


def numbers(cell: str) -> list[float]:
    values = [number(part) for part in cell.split(";")]
    if None in values:
        raise ValueError(f'"{cell}" lacks the weight of a year')
    return [value or 0.0 for value in values]


def types(cell: str) -> str | None:
    """Joined by a bar. A comma separates only abbreviations, since a type's name can hold one."""
    found = text(cell)
    if found and re.fullmatch(r"[a-z]{4}(, ?[a-z]{4})+", found):
        return found.replace(",", "|")
    return found and found.replace(";", "|")
