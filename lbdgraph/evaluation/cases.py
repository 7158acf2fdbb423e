"""Replay known discoveries, each as of its own year, and see where the answer ranks."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lbdgraph import lists
from lbdgraph.arrays import NONE
from lbdgraph.discovery import names
from lbdgraph.discovery.study import Study
from lbdgraph.errors import ConceptError, LbdgraphError
from lbdgraph.evaluation.panels import answers_in, named, panels
from lbdgraph.options import File, Method
from lbdgraph.results import Entry, Rows
from lbdgraph.scorers.future import Query
from lbdgraph.scorers.ranking import ranks
from lbdgraph.scorers.topology import two_hop_candidates

_REQUIRED = {
    "a": "aid a source aname",
    "c": "cid c target cname",
    "year": "cutoffyear cutoff asof year",
}
_OPTIONAL = {"b": "bid b intermediate bname", "case": "case name", "kind": "kind group"} | {
    f"{end}_name": f"{end}name" for end in "abc"
}
RANKED = "ranked"


@dataclass(frozen=True)
class Case:
    case: str
    kind: str
    as_of: int
    status: str  # "ranked", or why it is not
    rank: float | None  # the mean over runs
    candidates: int | None


@dataclass(frozen=True)
class Replay:
    """One scorer on one kind of case, or on all."""

    scorer: str
    discovery: str  # open or closed
    kind: str
    ranked: int
    mean: float | None
    sd: float | None
    median: float | None
    cases: list[Case]


def evaluate(
    study: Study, file: File | Iterable[Any], scorers: Sequence[str], method: Method, runs: int
) -> Rows[Replay]:
    entries, scorers = lists.entries(file, _REQUIRED, _OPTIONAL) or [], named(scorers)
    years, rows = [_year(entry) for entry in entries], Rows[Replay]()
    for mode in ("closed", "open"):
        able = [name for name in scorers if answers_in(name, mode)]
        posed = [
            (_title(entry), entry.cells.get("kind", ""), year, _query(study.at(year), entry, mode))
            for entry, year in zip(entries, years)
            if able and (mode == "open" or entry.cells.get("b"))
        ]
        places = [
            _ranks(study.at(year), query, able, method, mode, runs) for *_, year, query in posed
        ]
        labels = dict.fromkeys(label for found in places for label in found)
        for label in (labels or able) if posed else ():
            cases = [
                Case(title, kind, year, query, None, None)
                if isinstance(query, str)
                else Case(title, kind, year, RANKED, found[label], len(query.candidates))
                for (title, kind, year, query), found in zip(posed, places)
            ]
            rows += _summaries(label, mode, cases)
    if not rows:
        raise LbdgraphError("No case has a B, which closed discovery needs.")
    unranked = (
        f"{c.case}, {row.discovery}: {c.status}."
        for row in rows
        for c in row.cases
        if c.status != RANKED
    )
    rows.notes += dict.fromkeys(unranked)
    return rows


def _title(entry: Entry) -> str:
    return entry.cells.get("case") or f"{entry.cells['a']} / {entry.cells['c']}"


def _year(entry: Entry) -> int:
    if not (year := re.fullmatch(r"(\d{4})(\.0)?", entry.cells["year"])):
        raise LbdgraphError(
            f'{entry.where or _title(entry)}: "{entry.cells["year"]}" is not a year.'
        )
    return int(year[1])


def _query(study: Study, entry: Entry, mode: str) -> Query | str:
    """Or why there is none."""
    ends = {}
    for end in "abc" if mode == "closed" else "ac":
        texts, member = [entry.cells[end], entry.cells.get(f"{end}_name") or entry.cells[end]], None
        for text in reversed(texts):
            with suppress(ConceptError):
                member = names.resolve(study.evidence, text)
        if member is None:
            return f'missing: "{texts[1]}" names no single concept in this graph'
        ends[end] = int(study.snapshot.positions(np.array([member]))[0])
        if ends[end] == NONE:
            return f'missing: "{texts[1]}" has no evidence by {study.as_of}'
    snapshot, source, target = study.snapshot, ends["a"], ends["c"]
    if target in snapshot.neighbours_of(source):
        return "already linked"
    candidates = (
        snapshot.intermediates(source, target)
        if mode == "closed"
        else two_hop_candidates(snapshot, source)
    )
    gold = np.flatnonzero(candidates == ends.get("b", target))
    if not len(gold):
        return "B is not linked to both ends" if mode == "closed" else "more than two steps apart"
    return Query(source, candidates, gold, target if mode == "closed" else None)


def _ranks(
    study: Study, query: Query | str, scorers: list[str], method: Method, mode: str, runs: int
) -> dict[str, float]:
    if isinstance(query, str):
        return {}
    found = defaultdict(list)
    for run in range(runs):
        for panel in (
            p for name in scorers for p in panels(study.reseeded(run), name, method, mode)
        ):
            for label, scores in zip(panel.labels, panel.score(query)):
                found[label].append(int(ranks(scores)[query.gold[0]]))
    return {label: statistics.mean(places) for label, places in found.items()}


def _summaries(label: str, mode: str, cases: list[Case]) -> Iterator[Replay]:
    kinds = list(dict.fromkeys(case.kind for case in cases))
    for kind in [*kinds * (len(kinds) > 1), "all"]:
        some = [case for case in cases if kind in ("all", case.kind)]
        places = [case.rank for case in some if case.rank]
        mean, median = (
            (statistics.fmean(places), statistics.median(places)) if places else (None, None)
        )
        yield Replay(
            label,
            mode,
            kind,
            len(places),
            mean,
            statistics.stdev(places) if places[1:] else None,
            median,
            some,
        )
