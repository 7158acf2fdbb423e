"""What commands return."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from html import escape
from textwrap import shorten
from typing import Any

lazy import pandas as pd

from lbdgraph.flat import flat

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"


class Rows[T](list[T]):
    """A list of records, with notes on how they were found."""

    def __init__(self, rows: Iterable[T] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.notes = list(notes)

    def to_dicts(self) -> list[dict[str, Any]]:
        return [asdict(row) for row in self]  # type: ignore[call-overload]

    def to_frame(self) -> pd.DataFrame:
        return pd.json_normalize(self.to_dicts())

    def _repr_html_(self) -> str:
        """For notebooks."""
        frame = pd.DataFrame(map(flat, self.to_dicts())).replace("", None).dropna(axis=1, how="all")
        cells = frame.map(lambda cell: shorten(cell, 120) if isinstance(cell, str) else cell)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return cells.to_html(index=False, na_rep="", max_rows=50) + notes


@dataclass(frozen=True)
class Entry:
    """A row of a list that the user gave."""

    where: str | None  # its file and line
    cells: dict[str, str]


@dataclass(frozen=True)
class Concept:
    id: str
    name: str
    symbol: str | None
    types: list[str]
    species: str | None
    documents: int


@dataclass(frozen=True)
class Similar:
    rank: int
    id: str
    name: str
    symbol: str | None
    types: list[str]
    score: float


@dataclass(frozen=True)
class Citation:
    document: str
    year: int | None
    title: str | None
    sentence: str | None


@dataclass(frozen=True)
class Statement:
    """One arrow between two concepts, with the evidence that counts as of the year asked."""

    subject: str
    predicate: str
    object: str
    year: int | None  # of the earliest evidence
    count: int  # documents
    by_year: list[list[int]]  # each year, with its count of them
    documents: list[Citation]  # the earliest few


@dataclass(frozen=True)
class Step:
    statements: list[Statement]
    against: list[Statement]  # negated predications between the same two


@dataclass(frozen=True)
class Path:
    ids: list[str]  # from source to target
    names: list[str]  # symbols, for concepts that have one
    score: float | None
    steps: list[Step]


@dataclass(frozen=True)
class Discovery:
    rank: int  # 0 marks the direct evidence that a closed discovery shows first
    id: str
    name: str
    symbol: str | None
    types: list[str]
    score: float | None
    p_value: float | None  # of so many shared neighbours by chance, over all the candidates
    back_test: float | None  # the share of pairs so scored that became links in the last period
    flags: list[str]  # such as "known", "causes source" and "negated"
    signals: dict[str, float]
    path_count: int
    paths: list[Path]  # the best few
    direct: list[Statement]  # what the graph states between it and the source
    against: list[Statement]  # what it denies
    reported: Citation | None  # the first report after the as-of year
    source: str  # its id
    search: str  # PubMed, for the source and this together


@dataclass(frozen=True)
class EvidenceRow:
    subject: str
    predicate: str
    object: str
    document: str
    year: int | None
    title: str | None
    sentence: str | None


@dataclass(frozen=True)
class Loaded:
    batch: str | None  # None if there was nothing to load
    read: dict[str, int] = field(default_factory=dict)  # as the files count
    added: dict[str, int] = field(default_factory=dict)  # repeats count once
    had: dict[str, int] = field(default_factory=dict)  # in other batches
    skipped: dict[str, int] = field(default_factory=dict)  # by reason
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Change:
    change: str
    subject: str
    predicate: str | None
    object: str | None
    year: int | None
    documents: int | None  # more, or fewer


@dataclass(frozen=True)
class Built:
    model: str
    concepts: int
    settings: dict[str, Any]


@dataclass(frozen=True)
class LocalGraph:
    graph: str
    server: str  # running or stopped
    megabytes: int
    folder: str


@dataclass(frozen=True)
class Browser:
    """How to open a graph in Neo4j Browser, and what to drop onto its page."""

    address: str | None  # None for a server that is not lbdgraph's
    uri: str
    username: str
    password: str | None = field(repr=False)  # of a local graph only
    favourites: str
    style: str
    tour: str


@dataclass(frozen=True)
class Status:
    """Counts are None while the server is stopped."""

    graph: str
    server: str  # running, stopped, remote, or not created
    uri: str | None = None
    browser: str | None = None
    login_file: str | None = None
    version: str | None = None
    batches: int | None = None
    concepts: int | None = None
    documents: int | None = None
    first_year: int | None = None
    last_year: int | None = None
    loading: str | None = None  # a batch that another command is loading or undoing
    models: dict[str, str] = field(default_factory=dict)  # current, or outdated
