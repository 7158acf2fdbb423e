"""Loading from PubMed, against a local server written from NCBI's documentation."""

import datetime
import json
import re
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from lbdgraph import LbdgraphError
from lbdgraph.loaders import ncbi

import native
from support import run, write_table

CAP = 6
MIGRAINE, SPASM, MAGNESIUM, HUMANS, PAIN = [
    "D1:Migraine",
    "D2:Spasm",
    "D3:Magnesium",
    "D006801:Humans",
    "D5:Pain",
]
PAPERS = {
    **{pmid: (1980 + pmid // 8, [MIGRAINE, HUMANS]) for pmid in range(1, 11)},
    11: (1982, [MIGRAINE, SPASM, PAIN]),
    12: (1983, [MIGRAINE, SPASM, PAIN]),
    20: (1984, [SPASM, MAGNESIUM]),
    21: (1999, [SPASM, MAGNESIUM]),
    **{pmid: (1985, [PAIN]) for pmid in range(30, 35)},
}


def matches(pmid, query):
    """Enough of PubMed's syntax: headings, years and days of publication, AND and NOT."""
    year, headings = PAPERS[pmid]
    wanted, _, unwanted = query["term"].partition(" NOT ")
    day = datetime.date(year, 1, 1) + datetime.timedelta(pmid * (query.get("datetype") == "edat"))
    names = {heading.split(":")[1].split()[0].lower() for heading in headings}
    return (
        re.search("[a-z]+", wanted.lower())[0] in names
        and not (unwanted and re.search("[a-z]+", unwanted.lower())[0] in names)
        and all(int(a) <= year <= int(b) for a, b in re.findall(r"(\d+):(\d+)\[dp]", wanted))
        and all(int(a) == year for a in re.findall(r'"(\d+)/01/01"\[dp]', wanted))
        and query.get("mindate", "0") <= f"{day:%Y/%m/%d}" <= query.get("maxdate", "9")
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        url = urlsplit(self.path)
        query, tool = dict(parse_qsl(body or url.query)), url.path.rsplit("/")[-1]
        self.server.log.append((tool, query, time.monotonic()))
        status, answer = (
            self.server.faults.pop(0) if self.server.faults else (200, self.answer(tool, query))
        )
        self.send_response(status)
        self.end_headers()
        self.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())

    do_GET = do_POST  # noqa: N815

    def answer(self, tool, query):
        ids = [int(pmid) for pmid in query.get("id", query.get("pmids", "0")).split(",")]
        if tool == "esearch.fcgi":
            found = [str(pmid) for pmid in PAPERS if matches(pmid, query)]
            return {
                "esearchresult": {
                    "count": str(len(found)),
                    "idlist": found[: min(int(query["retmax"]), CAP)],
                }
            }
        if tool == "efetch.fcgi":
            return native.pubmed(*((pmid, *PAPERS[pmid]) for pmid in ids))
        if tool == "esummary.fcgi":
            return {
                "result": {
                    str(p): {"pubdate": f"{PAPERS[p][0]} Jan"} if p in PAPERS else {"error": "none"}
                    for p in ids
                }
            }
        return {"PubTator3": [native.bioc_document(pmid) for pmid in ids]}

    def log_message(self, *_):
        pass


@pytest.fixture
def pubmed(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.log, server.faults = [], []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in ("EUTILS", "PUBTATOR"):
            monkeypatch.setenv(f"LBDGRAPH_{name}_URL", f"http://127.0.0.1:{server.server_port}")
        for name, value in {"SEARCH_CAP": CAP, "FIRST_PAUSE": 0.001, "RATE": 500}.items():
            monkeypatch.setattr(ncbi, name, value)
        yield server
        server.shutdown()


def fetched(pubmed, tool="efetch.fcgi"):
    return {
        int(p)
        for name, query, _ in pubmed.log
        if name == tool
        for p in query.get("id", query.get("pmids")).split(",")
    }


def test_a_query_then_its_expansion_then_nothing_new(graph, pubmed):
    query = "migraine AND 1966:1987[dp]"
    assert (
        graph.load(pubmed=query).read["documents"] == 12
    )  # past the cap, seven of them on one day
    assert "one-sided" in " ".join(graph.discover("migraine", scorer="jaccard").notes)
    pubmed.log.clear()
    assert "Expanded through Spasm: 1 of its 1" in " ".join(
        graph.load(pubmed=query, expand=1).notes
    )
    assert fetched(pubmed) == {20}
    assert [row.name for row in graph.discover("migraine", scorer="jaccard")] == ["Magnesium"]
    pubmed.log.clear()
    assert graph.load(pubmed=query, expand=2, budget=15, annotate=True).read["predications"] == 30
    assert (len(fetched(pubmed)), len(fetched(pubmed, "biocjson"))) == (2, 15)
    assert graph.load(pubmed=query, expand=2, budget=15, annotate=True).batch is None
    with pytest.raises(LbdgraphError, match="finds 12 records, and the --budget is 11"):
        graph.load(pubmed=query, budget=11)


def test_dates(graph, pubmed, tmp_path):
    graph.load(
        write_table(
            tmp_path / "t.tsv",
            "a b pmid year",
            [("x", "y", 20, None), ("x", "y", 1, 1970), ("x", "y", 99, None)],
        )
    )
    assert "years of 1 of 2 undated" in run("load", "--dates").stderr
    assert [row.year for row in graph.evidence("x", "y")] == [1970, 1984, None]


@pytest.mark.parametrize(("key", "rate"), [("", 3), ("secret", 10)])
def test_the_rate_limit(pubmed, monkeypatch, key, rate):
    monkeypatch.setattr(ncbi, "RATE", 3)
    monkeypatch.setenv("NCBI_API_KEY", key)
    client, start = ncbi.Ncbi(), time.monotonic()
    for _ in range(rate + 1):
        client.count("migraine")
    assert pubmed.log[-1][2] - start >= 1
    assert {query.get("api_key", "") for _, query, _ in pubmed.log} == {key}


def test_passing_faults_are_retried_and_lasting_ones_load_nothing(graph, pubmed):
    pubmed.faults += [
        (429, {"error": "API rate limit exceeded"}),
        (502, ""),
        (200, "<PubmedArticleSet><Pub"),
    ]
    assert ncbi.Ncbi().records(["1"]).count(b"<PubmedArticle>") == 1
    for faults, message in [
        ([(500, "")] * 5, "status 500"),
        ([(400, {"error": "API key invalid"})], "check NCBI_API_KEY"),
        ([(200, {"esearchresult": {"ERROR": "Invalid query"}})], "refused the query: Invalid"),
        ([], "no record for that query"),
    ]:
        pubmed.faults += faults
        with pytest.raises(LbdgraphError, match=message):
            graph.load(pubmed="nothing")
    assert graph.batches() == []
