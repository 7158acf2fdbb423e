"""NCBI's E-utilities and PubTator3, within their documented limits."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any

import requests

from lbdgraph.errors import LbdgraphError

EUTILS = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
PUBTATOR = "https://www.ncbi.nlm.nih.gov/research/pubtator3-api"
SEARCH_CAP = 9999  # PubMed gives no more of one search, however it is paged
RECORDS_A_REQUEST, ANNOTATIONS_A_REQUEST = 500, 100
RATE, RATE_WITH_KEY = 3, 10  # requests a second
ATTEMPTS, FIRST_PAUSE, TIMEOUT = 5, 1.0, (10, 120)
_ALL_TIME = date(1700, 1, 1), date(2199, 12, 31)


class Ncbi:
    def __init__(self) -> None:
        self._eutils = os.environ.get("LBDGRAPH_EUTILS_URL", EUTILS).rstrip("/")
        self._pubtator = os.environ.get("LBDGRAPH_PUBTATOR_URL", PUBTATOR).rstrip("/")
        self._key, self._email = (
            os.environ.get("NCBI_API_KEY") or None,
            os.environ.get("NCBI_EMAIL") or None,
        )
        self._http = requests.Session()
        self._last = 0.0

    def count(self, term: str) -> int:
        return int(self._search(term, retmax=0)["count"])

    def best(self, term: str, most: int) -> list[str]:
        """The most relevant PMIDs."""
        return self._search(term, retmax=min(most, SEARCH_CAP), sort="relevance")["idlist"]

    def all(self, term: str) -> list[str]:
        return sorted(set(self._within(term, "pdat", *_ALL_TIME, whole=True)), key=int)

    def records(self, pmids: Sequence[str]) -> bytes:
        return self._eutil("efetch", _whole_xml, id=",".join(pmids), retmode="xml")

    def dates(self, pmids: Sequence[str]) -> dict[str, str]:
        found = self._eutil(
            "esummary", lambda answer: answer.json()["result"], id=",".join(pmids), retmode="json"
        )
        return {pmid: found[pmid]["pubdate"] for pmid in pmids if "pubdate" in found.get(pmid, {})}

    def annotations(self, pmids: Sequence[str]) -> list[Any]:
        def documents(answer: requests.Response) -> list[Any]:
            # It answers 400 when it has none of them yet.
            return answer.json()["PubTator3"] if answer.ok else []

        url = f"{self._pubtator}/publications/export/biocjson"
        return self._ask(
            "GET", url, RATE, documents, tolerated=(400, 404), params={"pmids": ",".join(pmids)}
        )

    def _within(
        self, term: str, field: str, first: date, last: date, whole: bool = False
    ) -> Iterator[str]:
        """Halve the dates until each search is under the cap."""
        span = (
            {}
            if whole
            else {"datetype": field, "mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
        )
        found = self._search(term, retmax=SEARCH_CAP, **span)
        if int(found["count"]) <= SEARCH_CAP:
            yield from found["idlist"]
        elif first < last:
            middle = first + (last - first) // 2
            yield from self._within(term, field, first, middle)
            yield from self._within(term, field, middle + timedelta(1), last)
        elif field == "pdat":  # all that has only a year was published on 1 January
            yield from self._within(f'({term}) AND "{first:%Y/%m/%d}"[dp]', "edat", *_ALL_TIME)
        else:
            raise LbdgraphError(
                f"Over {SEARCH_CAP:,} records of that query share all their dates. Narrow it."
            )

    def _search(self, term: str, **parameters: Any) -> dict[str, Any]:
        def result(answer: requests.Response) -> dict[str, Any]:
            found = answer.json(strict=False)["esearchresult"]
            if "ERROR" in found and "backend" not in found["ERROR"].lower():
                raise LbdgraphError(
                    f"PubMed refused the query: {found['ERROR']}\nNothing was loaded."
                )
            return {
                "count": int(found["count"]),
                "idlist": [p for p in found.get("idlist", []) if p.isdigit()],
            }

        return self._eutil("esearch", result, term=term, retmode="json", **parameters)

    def _eutil[T](self, name: str, parse: Callable[[requests.Response], T], **parameters: Any) -> T:
        """By POST, which has room for many ids and keeps the key out of addresses and logs."""
        data = {"db": "pubmed", "tool": "lbdgraph", "email": self._email, "api_key": self._key}
        rate = RATE_WITH_KEY if self._key else RATE
        return self._ask("POST", f"{self._eutils}/{name}.fcgi", rate, parse, data=data | parameters)

    def _ask[T](
        self,
        method: str,
        url: str,
        rate: int,
        parse: Callable[[requests.Response], T],
        tolerated: tuple[int, ...] = (),
        **content: Any,
    ) -> T:
        pause = 0.0
        for attempt in range(ATTEMPTS):
            time.sleep(max(self._last + 1.05 / rate - time.monotonic(), pause))
            self._last, pause = time.monotonic(), FIRST_PAUSE * 2**attempt
            try:
                answer = self._http.request(method, url, timeout=TIMEOUT, **content)
                if answer.ok or answer.status_code in tolerated:
                    return parse(answer)
            except (requests.RequestException, ValueError, LookupError, TypeError) as error:
                problem = (
                    "no answer"
                    if isinstance(error, requests.ConnectionError | requests.Timeout)
                    else "a broken answer"
                )
                continue
            problem = f"status {answer.status_code}"
            if answer.status_code < 500 and answer.status_code != 429:
                problem += ": check NCBI_API_KEY" * bool(re.search("api.key", answer.text, re.I))
                break
            asked = answer.headers.get("Retry-After", "")
            pause = min(int(asked), 60) if asked.isdigit() else pause
        raise LbdgraphError(f"{url} gave {problem}.\nNothing was loaded. Try again later.")


def _whole_xml(answer: requests.Response) -> bytes:
    if not re.search(rb"(</PubmedArticleSet>|<PubmedArticleSet */>)\s*$", answer.content[-100:]):
        raise ValueError("it is cut short, or an error")
    return answer.content
