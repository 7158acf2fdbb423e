"""The keywords of `Graph`'s methods, for editors and type checkers. See `options`."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from lbdgraph.options import File, Names


class Load(TypedDict, total=False):
    format: str | None
    column: Mapping[str, str] | Names
    namespace: str | None
    symmetric: Names
    organism: Names | int
    skip_bad_rows: bool
    pubmed: str | None
    annotate: bool
    expand: int
    budget: int
    dates: bool


class Build(TypedDict, total=False):
    dimensions: int | None
    seed: int | None
    space: str | None
    weighting: str | None
    symmetric: Names
    directed: Names
    predicates: Names
    without: Names
    max_frequency: int | None
    hold_out: Names
    metric: str | None
    order: str | int | None
    warm_start: bool
    samples: int | None
    threads: int | None
    examples: int | None
    epochs: int | None
    device: str | None


class Evidence(TypedDict, total=False):
    as_of: int | None
    links: str
    since: int | None
    min_evidence: int
    predicates: Names
    system: Names
    species: Names | int
    publication_type: Names
    min_score: float | None


class _Scoring(Evidence, total=False):
    aggregate: str
    accumulate: str
    combine_nodes: str
    imitate: str
    preset: str
    device: str
    hops: int | None
    relation: str | None
    cues: File | Iterable[tuple[str, str]] | None
    cue_type: Names
    source_is: str | None
    sources: File | Iterable[str] | None
    type: Names


class Discover(_Scoring, total=False):
    also: Names
    narrower: bool
    targets: File | Iterable[str] | None
    through: Names | File
    exclude: Names | File
    max_degree: int | None
    generic: str | None
    include_known: bool
    known_by: Names
    known_from: int
    like: str | None
    space: str | None
    combine: str | None
    threshold: float | None
    pattern: str | None
    report: File | None
    graphml: File | None
    save: str | None


class Evaluate(_Scoring, total=False):
    scorer: Names
    plot: File | None
    sample: int | None
    seed: int
    closed: bool
    half: str | None
    runs: int
    cases: File | Iterable[tuple[str, str, int]] | None
    source_type: Names
    top: int
