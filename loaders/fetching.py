"""Fetch from PubMed what a graph lacks, as files for an ordinary load."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lbdgraph.errors import LbdgraphError
from lbdgraph.generic import CHECK_TAGS
from lbdgraph.loaders import ncbi
from lbdgraph.loaders.facts import claims_in, derive, scratch_database
from lbdgraph.loaders.formats.citation import publication_year
from lbdgraph.loaders.reading import read_batch
from lbdgraph.options import Fetching, Reading
from lbdgraph.progress import silent
from lbdgraph.session import Session

_SHORTLIST = 4  # times as many headings as are wanted have their literatures counted
_DATE_LIMIT = re.compile(
    r'(?:"?[\d/]+"?(?:\[[^]]+\])?\s*:\s*)?"?[\d/]+"?\[(?:dp|pdat|date - publication)\]', re.I
)


def fetch(
    session: Session, files: Sequence[Path], reading: Reading, options: Fetching, folder: Path
) -> tuple[list[Path], list[str]]:
    """The files that it wrote into the folder, and notes on them."""
    fetcher = _Fetcher(session, folder, reading)
    if options.pubmed is not None:
        found = fetcher.client.count(options.pubmed)
        if not found:
            raise LbdgraphError("PubMed has no record for that query. Nothing was loaded.")
        if found > options.budget:
            raise LbdgraphError(
                f"That query finds {found:,} records, and the --budget is {options.budget:,}.\n"
                "Nothing was loaded. Narrow the query, or raise the budget."
            )
        pmids = fetcher.client.all(options.pubmed)
        fetcher.records(pmids)
        if options.expand:
            further = fetcher.expansion(
                options.pubmed, pmids, options.expand, options.budget - len(pmids)
            )
            fetcher.records(further)
            pmids += further
        if options.annotate:
            fetcher.annotations(pmids)
    if options.dates:
        fetcher.dates(files)
    return fetcher.written, fetcher.notes


class _Fetcher:
    def __init__(self, session: Session, folder: Path, reading: Reading) -> None:
        self.client, self.written, self.notes = ncbi.Ncbi(), list[Path](), list[str]()
        self._loaded, self._progress = session.claims(session.state()), session.progress
        self._folder, self._reading = folder, reading

    def records(self, pmids: list[str]) -> None:
        new = self._lacking(pmids, "record IS NOT NULL")
        self.notes.append(
            f"PubMed records fetched: {len(new):,}; already loaded: {len(pmids) - len(new):,}."
        )
        for some in self._in_turn("Fetching from PubMed", new, ncbi.RECORDS_A_REQUEST):
            if b"<PMID" in (records := self.client.records(some)):
                self._write("pubmed", "xml", records)

    def annotations(self, pmids: list[str]) -> None:
        new, count = self._lacking(pmids, "annotated"), 0
        for some in self._in_turn("Fetching from PubTator3", new, ncbi.ANNOTATIONS_A_REQUEST):
            if documents := self.client.annotations(some):
                self._write("pubtator", "json", json.dumps({"PubTator3": documents}).encode())
                count += len(documents)
        self.notes.append(
            f"PubTator3 had annotations for {count:,} of {len(new):,} records that lacked them."
        )

    def expansion(self, query: str, pmids: list[str], wanted: int, budget: int) -> list[str]:
        """PMIDs of the literatures that overlap the topic's most, by Jaccard over all PubMed."""
        headings = self._rows(
            self.written,
            """SELECT value, count(DISTINCT document) AS n FROM mentions
            JOIN (SELECT DISTINCT * EXCLUDE (position) FROM descriptions) USING (concept)
            WHERE field = 'label' AND record IS NOT NULL AND document[6:] IN (SELECT unnest(?))
            GROUP BY value ORDER BY n DESC, value""",
            pmids,
        )
        # A heading on most of the records is the topic itself.
        shortlist = [
            (name, n) for name, n in headings if name not in CHECK_TAGS and n <= len(pmids) / 2
        ]
        dates = "".join(f" AND ({limit})" for limit in _DATE_LIMIT.findall(query))
        ranked = []
        for name, shared in shortlist[: _SHORTLIST * wanted]:
            term = '"{}"[mh:noexp]{} NOT ({})'.format(name.replace('"', ""), dates, query)
            if others := self.client.count(term):
                ranked.append((-shared / (len(pmids) + others), others, name, term))
        chosen, found = sorted(ranked)[:wanted], dict[str, None]()
        # The smallest first, so that what it leaves of its share goes to the others.
        for turn, (_, others, name, term) in enumerate(sorted(chosen, key=lambda one: one[1])):
            share = (budget - len(found)) // (len(chosen) - turn)
            taken = self.client.best(term, share) if share > 0 else []
            found |= dict.fromkeys(taken)
            self.notes.append(
                f"Expanded through {name}: {len(taken):,} of its {others:,} other records."
            )
        return list(found)

    def dates(self, files: Sequence[Path]) -> None:
        query = "SELECT id[6:] FROM document WHERE year IS NULL AND id LIKE 'PMID:%' ORDER BY 1"
        undated = [pmid for (pmid,) in self._rows([*files, *self.written], query, facts=True)]
        lines = []
        for some in self._in_turn("Looking up years", undated, ncbi.RECORDS_A_REQUEST):
            years = {pmid: publication_year(date) for pmid, date in self.client.dates(some).items()}
            lines += [f"{pmid}\t{year}\n" for pmid, year in years.items() if year]
        self.notes.append(
            f"PubMed gave the years of {len(lines):,} of {len(undated):,} undated PMIDs."
        )
        if lines:
            self._write("dates", "tsv", "".join(["pmid\tyear\n", *lines]).encode())

    def _lacking(self, pmids: list[str], claimed: str) -> list[str]:
        query = (
            f"SELECT document[6:] AS p FROM documents WHERE {claimed} AND p IN (SELECT unnest(?))"
        )
        had = {pmid for (pmid,) in self._rows([], query, pmids)}
        return [pmid for pmid in pmids if pmid not in had]

    def _rows(
        self, files: Sequence[Path], query: str, *parameters: object, facts: bool = False
    ) -> list[tuple[Any, ...]]:
        """Query the claims, or their facts, of the loaded batches and these files."""
        with ExitStack() as stack:
            folders = list(self._loaded)
            if files:
                folders.append(
                    ("", stack.enter_context(read_batch(files, self._reading, silent)).folder)
                )
            database = stack.enter_context(scratch_database(self._folder))
            (derive if facts else claims_in)(database, "loaded", folders)
            return database.execute(query, parameters).fetchall()

    def _in_turn(self, job: str, pmids: list[str], size: int) -> Iterator[list[str]]:
        with self._progress(job, len(pmids)) as advance:
            for start in range(0, len(pmids), size):
                yield pmids[start : start + size]
                advance(len(pmids[start : start + size]))

    def _write(self, kind: str, suffix: str, content: bytes) -> None:
        number = f"-{len(self.written) + 1}" * bool(self.written)
        self.written.append(self._folder / f"{kind}{number}.{suffix}.gz")
        self.written[-1].write_bytes(gzip.compress(content, 1))
