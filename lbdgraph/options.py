"""The options of the larger commands, in groups. Python and the command line share them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from lbdgraph.errors import LbdgraphError, at_least, one_of

Names = str | Iterable[str]
File = str | os.PathLike[str]

COMBINATIONS = ("concatenate", "average", "hadamard", "weighted-l1", "weighted-l2")
SCORERS = (
    "default; a link metric (jaccard, count, doc-count, scp, npmi, chi2, t-test, llr); "
    "common-neighbours, adamic-adar, resource-allocation, neighbour-jaccard, degree, l3; "
    "line, psi; cd-1, cd-2, od-1, od-2."
)


def option(
    default: Any, help: str, metavar: str | None = None, choices: tuple[str, ...] = ()
) -> Any:
    return field(default=default, metadata={"help": help, "metavar": metavar, "choices": choices})


def listed(names: Names | None) -> tuple[str, ...]:
    if isinstance(names, str | os.PathLike):
        return (os.fspath(names),)
    if isinstance(names, Mapping):
        return tuple(f"{name}={value}" for name, value in names.items())
    return (str(names),) if isinstance(names, int) else tuple(map(str, names or ()))


@dataclass(frozen=True)
class Options:
    """Spelt one way once made, so that equal options are equal keys in the cache."""

    def __post_init__(self) -> None:
        for one in fields(self):
            value = getattr(self, one.name)
            if one.default == ():
                several = one.metadata.get("metavar") == "PREDICATE"  # none has a comma in its name
                names = [
                    part
                    for name in listed(value)
                    for part in (name.split(",") if several else [name])
                ]
                self.settle(**{one.name: tuple(names)})
            elif value is not None and one.metadata.get("choices"):
                value = str(value)
                self.settle(**{one.name: one_of(one.metadata["choices"], value, flag(one.name))})
        self.check()

    def check(self) -> None:
        """Raise unless the values make sense."""

    def settle(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def split(keywords: Mapping[str, Any], *groups: type[Options]) -> list[Any]:
    """Make each group from the keywords that are its own."""
    names = [[one.name for one in fields(group)] for group in groups]
    for name in keywords.keys() - {name for own in names for name in own}:
        raise TypeError(f"unexpected keyword argument {name!r}")
    return [
        group(**{name: keywords[name] for name in own if name in keywords})
        for group, own in zip(groups, names)
    ]


def chosen(*groups: Options) -> dict[str, Any]:
    """The options that differ from their defaults."""
    return {
        one.name: getattr(group, one.name)
        for group in groups
        for one in fields(group)
        if getattr(group, one.name) != one.default
    }


def given(*groups: Options) -> list[str]:
    """The flags of the options that were chosen."""
    return [flag(name) for name in chosen(*groups)]


@dataclass(frozen=True)
class Reading(Options):
    """How files are read"""

    format: str | None = option(None, "If it is not recognised; a wrong name lists them.", "NAME")
    column: Mapping[str, str] | tuple[str, ...] = option(
        (), "Map a header, as in concept=gene.", "OURS=THEIRS"
    )
    namespace: str | None = option(None, "The prefix for bare ids, such as NCBIGene.", "PREFIX")
    symmetric: tuple[str, ...] = option((), "A predicate that has no direction.", "PREDICATE")
    organism: tuple[str, ...] = option((), "Keep interactions within it: 9606, or human.", "TAXON")
    skip_bad_rows: bool = option(False, "Load the rest, and write those to a file.")

    def check(self) -> None:
        if not all("=" in pair for pair in self.column):
            raise LbdgraphError("--column should look like concept=gene.")


@dataclass(frozen=True)
class Fetching(Options):
    """What is fetched from NCBI"""

    pubmed: str | None = option(None, "The records of this PubMed query.", "QUERY")
    annotate: bool = option(False, "Their PubTator3 concepts and relations too.")
    expand: int = option(0, "And the literatures of this many of their best intermediates.", "N")
    budget: int = option(50_000, "At most this many records in all.", "N")
    dates: bool = option(False, "The years of undated PMIDs.")

    def check(self) -> None:
        at_least(0, expand=self.expand, budget=self.budget)
        if self.pubmed is None and (stray := [f for f in given(self) if f != "--dates"]):
            raise LbdgraphError(f"{stray[0]} needs a --pubmed query.")


@dataclass(frozen=True)
class Scope(Options):
    """Which evidence counts"""

    as_of: int | None = option(None, "Use only evidence of this year or earlier.", "YEAR")
    links: str = option("all", "What makes a link.", choices=("all", "stated", "co-occurring"))
    since: int | None = option(None, "Use only evidence of this year or later.", "YEAR")
    min_evidence: int = option(1, "A step needs this many documents.", "N")
    predicates: tuple[str, ...] = option((), "A step must have one of these.", "PREDICATE")
    system: tuple[str, ...] = option((), "Only evidence by this experimental system.", "NAME")
    species: tuple[str, ...] = option((), "Only evidence in this species.", "TAXON")
    publication_type: tuple[str, ...] = option((), "Only documents of this type.", "NAME")
    min_score: float | None = option(None, "Only evidence that its extractor scored so high.", "X")

    def check(self) -> None:
        at_least(1, min_evidence=self.min_evidence)

    @property
    def unfiltered(self) -> Scope:
        return Scope(self.as_of, self.links)


@dataclass(frozen=True)
class Method(Options):
    """How scorers work"""

    aggregate: str = option("min", "A path's score from its links.", choices=("min", "avg", "max"))
    accumulate: str = option("sum", "A target's score from its paths.", choices=("sum", "max"))
    combine_nodes: str = option("concatenate", "How a network joins vectors.", choices=COMBINATIONS)
    imitate: str = option(
        "neighbour-jaccard", "What OD-2 learns.", choices=("neighbour-jaccard", "link-jaccard")
    )
    preset: str = option(
        "default", "How networks are trained; the paper's takes long.", choices=("default", "paper")
    )
    device: str = option(
        "auto", "Where they are trained: cpu, cuda, or a GPU if there is one.", "DEVICE"
    )
    hops: int | None = option(None, "The longest path; 2, or 3 by analogy.", "2|3")

    def check(self) -> None:
        if self.hops not in (None, 2, 3):
            raise LbdgraphError("--hops is 2 or 3.")


@dataclass(frozen=True)
class Sources(Options):
    """More than one source"""

    also: tuple[str, ...] = option(
        (), "Another concept, to stand as one with the source.", "CONCEPT"
    )
    narrower: bool = option(False, "So do all that are narrower, by ISA or the MeSH tree.")
    sources: File | Iterable[str] | None = option(None, "Answer for each concept in it.", "FILE")


@dataclass(frozen=True)
class Steering(Options):
    """Which concepts count"""

    type: tuple[str, ...] = option((), "Keep candidates of this type or group.", "TYPE")
    targets: File | Iterable[str] | None = option(None, "Keep the candidates in it.", "FILE")
    through: tuple[str, ...] = option(
        (), "Keep intermediates: a type, a concept or a file.", "WHAT"
    )
    exclude: tuple[str, ...] = option((), "Leave out a concept, or those in a file.", "WHAT")
    max_degree: int | None = option(None, "Leave out concepts with more links.", "N")
    generic: str | None = option(
        None, "Concepts such as Humans. The default scorer drops them.", choices=("keep", "drop")
    )

    def check(self) -> None:
        at_least(1, max_degree=self.max_degree)


@dataclass(frozen=True)
class Novelty(Options):
    """What counts as new"""

    include_known: bool = option(False, "Rank known answers too, and mark them.")
    known_by: tuple[str, ...] = option((), "Only this makes a link known.", "PREDICATE")
    known_from: int = option(1, "A link is known from this many documents on.", "N")

    def check(self) -> None:
        at_least(1, known_from=self.known_from)


@dataclass(frozen=True)
class Cues(Options):
    """What to learn an analogy from"""

    relation: str | None = option(None, "Ask for the other end of this predicate.", "PREDICATE")
    cues: File | Iterable[tuple[str, str]] | None = option(
        None, "Learn from these pairs, not the graph's.", "FILE"
    )
    cue_type: tuple[str, ...] = option((), "Keep the cues with an end of this type.", "TYPE")
    source_is: str | None = option(
        None,
        "Its end of the predicate or pattern, if not the likelier.",
        choices=("subject", "object"),
    )


@dataclass(frozen=True)
class Analogy(Options):
    """How to follow an analogy"""

    like: str | None = option(None, "Learn from this one example's pairs.", "CONCEPT")
    space: str | None = option(None, "Use hypervectors alone.", choices=("binary", "complex"))
    combine: str | None = option(
        None, "How hypervectors combine paths.", choices=("max", "sup", "sub")
    )
    threshold: float | None = option(None, "Keep scores above this many SDs.", "SD")
    pattern: str | None = option(
        None, "Follow these predicates, as in 'INHIBITS > CAUSES'.", "PATTERN"
    )


@dataclass(frozen=True)
class Keeping(Options):
    """Keeping the answer"""

    report: File | None = option(None, "Write it as a web page that works offline.", "FILE")
    graphml: File | None = option(None, "Write its paths as GraphML, for Cytoscape.", "FILE")
    save: str | None = option(None, "Store it as Hypothesis nodes of this name.", "NAME")


@dataclass(frozen=True)
class Judging(Options):
    """What is judged"""

    scorer: tuple[str, ...] = option(
        (), f"{SCORERS} lion is all link metrics; neural all networks.", "NAME"
    )
    plot: File | None = option(None, "Draw the result, as png, svg or pdf.", "FILE")
    sample: int | None = option(None, "Use N queries, not all.", "N")
    seed: int = option(0, "The seed of all that is drawn at random.")

    def check(self) -> None:
        at_least(1, sample=self.sample)
        at_least(0, seed=self.seed)


@dataclass(frozen=True)
class TimeSlice(Options):
    """Judging by later years"""

    closed: bool = option(False, "Rank the intermediates of the pairs that were linked later.")
    half: str | None = option(
        None, "Judge by half the later links.", choices=("development", "test")
    )
    runs: int = option(1, "Train this often, with other seeds, and give the mean.", "N")
    cases: File | Iterable[tuple[str, str, int]] | None = option(
        None, "Replay these discoveries: a, b (optional), c, year.", "FILE"
    )

    def check(self) -> None:
        at_least(1, runs=self.runs)


@dataclass(frozen=True)
class HeldOut(Options):
    """What a --relation is held out for"""

    sources: File | Iterable[str] | None = option(None, "These concepts, one a line.", "FILE")
    source_type: tuple[str, ...] = option((), "The concepts of this type.", "TYPE")
    type: tuple[str, ...] = option((), "Seek answers of this type.", "TYPE")
    top: int = option(60, "An answer is found if it ranks this high.", "N")

    def check(self) -> None:
        at_least(0, top=self.top)


# What `build` can change. A setting that is not given stays as it was.


@dataclass(frozen=True)
class ModelChanges(Options):
    """Any model"""

    dimensions: int | None = option(None, "Binary PSI has 32,000, complex 4,000, and LINE 128.")
    seed: int | None = option(None, "The seed of all that is random.")


@dataclass(frozen=True)
class PsiChanges(Options):
    """PSI"""

    space: str | None = option(None, "Only this one.", choices=("binary", "complex"))
    weighting: str | None = option(
        None, "Of a predication.", choices=("idf-log", "idf", "log", "none")
    )
    symmetric: tuple[str, ...] = option((), "Give this predicate no inverse.", "PREDICATE")
    directed: tuple[str, ...] = option((), "Give this predicate an inverse.", "PREDICATE")
    predicates: tuple[str, ...] = option((), "Encode only these.", "PREDICATE")
    without: tuple[str, ...] = option((), "Do not encode this one.", "PREDICATE")
    max_frequency: int | None = option(
        None, "Drop concepts in this many predications or more.", "N"
    )
    hold_out: tuple[str, ...] = option((), "Drop the links between two types.", "TYPE:TYPE")


@dataclass(frozen=True)
class LineChanges(Options):
    """LINE"""

    metric: str | None = option(
        None, "The link metric that weighs links; at first, jaccard.", "NAME"
    )
    order: str | None = option(None, "Which proximity it keeps.", choices=("1", "2", "both"))
    warm_start: bool = option(False, "Start from the vectors on the nodes, with fewer samples.")
    samples: int | None = option(None, "For each order; by default, scaled to the graph.", "N")
    threads: int | None = option(None, "Over 2 is faster, but not repeatable.", "N")


@dataclass(frozen=True)
class RankerChanges(Options):
    """Rankers"""

    examples: int | None = option(None, "Of the paper's networks.", "N")
    epochs: int | None = option(None, "At most.", "N")
    device: str | None = option(None, "cpu or cuda; by default, a GPU if there is one.", "DEVICE")
