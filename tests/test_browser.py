"""The library of queries, saved and drawn answers, and the two pages in a real web browser."""

import base64
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from lbdgraph import LbdgraphError, browser

from support import PREDICATIONS, dump, pasted, run, write_table

SOURCE = "c004"
HOSTILE = [
    '</script><img src=x onerror="document.title=1">',
    "a\\u0022]) DETACH DELETE r //\\",
    "é\x01'`😀",
]


def scores(rows):
    return [(row["id"], pytest.approx(row["score"], abs=1e-5)) for row in rows]


def test_every_query_runs_as_pasted_and_formulas_equal_the_command(loaded):
    loaded.build("line")
    loaded.discover(SOURCE, scorer="l3", save="mine")
    for name, query in browser.queries().items():
        assert loaded.cypher(query), name

    def command(*ends, **options):
        return [(row.id, row.score) for row in loaded.discover(*ends, top=0, **options) if row.rank]

    for as_of in (None, 2006):
        for metric in ("jaccard", "doc-count"):
            asked = {"source": SOURCE.upper(), "as_of": as_of, "metric": metric}
            opened = command(SOURCE, scorer=metric, as_of=as_of)
            assert scores(pasted(loaded, "open_discovery", top=99, **asked)) == opened
            closed = command(SOURCE, opened[0][0], scorer=metric, as_of=as_of)
            assert (
                scores(pasted(loaded, "closed_discovery", target=opened[0][0], **asked)) == closed
            )
    assert scores(pasted(loaded, "line_paths", source=SOURCE, top=99)) == command(
        SOURCE, scorer="line"
    )
    assert scores(pasted(loaded, "nearest", source=SOURCE, top=5)) == [
        (r.id, r.score) for r in loaded.similar(SOURCE, top=5)
    ]
    other = closed[0][0]
    assert [row["document"] for row in pasted(loaded, "evidence", source=SOURCE, target=other)] == [
        row.document for row in loaded.evidence(SOURCE, other)
    ]


def test_saved_hypotheses_are_no_evidence(loaded):
    before = (
        dump(loaded),
        loaded.discover(SOURCE, scorer="jaccard"),
        pasted(loaded, "open_discovery", source=SOURCE),
    )
    run("discover", SOURCE, "--scorer", "jaccard", "--top", 3, "--save", "june")
    saved = loaded.cypher("MATCH (h:Hypothesis)-[:TO]->(c) RETURN c.id AS id ORDER BY h.rank, id")
    assert [row["id"] for row in saved] == [row.id for row in before[1][:3]]
    assert (
        dump(loaded),
        loaded.discover(SOURCE, scorer="jaccard"),
        pasted(loaded, "open_discovery", source=SOURCE),
    ) == before
    with pytest.raises(LbdgraphError, match='called "june" exist'):
        loaded.discover(SOURCE, scorer="l3", save="june")


@pytest.fixture
def hostile(graph, tmp_path):
    rows = [
        ("migraine", "CAUSES", name, 1 + n, 1980 + n, f"<b>Bold</b> {n}")
        for n, name in enumerate(HOSTILE)
    ]
    rows += [
        (drug, "INHIBITS", name, 9, 1985, None)
        for drug, count in [("zinc", 3), ("tin", 1)]
        for name in HOSTILE[:count]
    ]
    typed = [(*row, "Disease" if row[0] == "migraine" else "Chemical") for row in rows]
    graph.load(write_table(tmp_path / "t.tsv", PREDICATIONS + " sentence subject_type", typed))
    return graph


def test_an_answer_as_cypher_and_as_graphml(hostile, tmp_path):
    query = run(
        "discover",
        "migraine",
        "--scorer",
        "count",
        "--top",
        1,
        "--cypher",
        "--graphml",
        tmp_path / "g.graphml",
    ).stdout
    drawn = {(row["path"][0]["id"], row["path"][2]["id"]) for row in hostile.cypher(query)}
    assert drawn == {(end, name) for end in ("migraine", "zinc") for name in HOSTILE}
    graph = ElementTree.parse(tmp_path / "g.graphml").find("{*}graph")
    nodes = {node.get("id"): [data.text for data in node] for node in graph.findall("{*}node")}
    assert (nodes["zinc"], nodes[HOSTILE[0]][1]) == (["zinc", "target", "1", "3.0"], "intermediate")
    assert [edge.get("target") in nodes for edge in graph.findall("{*}edge")] == [True] * 6


@pytest.fixture
def page():
    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not chromium:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1300, "height": 900}
        )
        # Browser asks other hosts for fonts and analytics.
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "file:")),
            lambda route: route.abort(),
        )
        expect.set_options(timeout=30_000)
        yield page


def snap(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(1500)
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_clicking_through_a_report(hostile, page, tmp_path):
    hostile.discover("migraine", scorer="count", as_of=1990, report=tmp_path / "r.html")
    problems, requests = [], []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert page.title() == "What might be linked to migraine, as of 1990?"
    expect(page.locator("#evidence .path")).to_have_count(3)
    page.locator(".route circle").first.click()
    expect(page.locator("#evidence .path")).to_have_count(1)
    expect(page.locator("#timeline rect")).to_have_count(4)
    page.get_by_role("button", name="tin").click()
    expect(page.locator("#evidence h3")).to_have_text(f"migraine → {HOSTILE[0]} → tin")
    expect(page.locator("blockquote")).to_have_text("<b>Bold</b> 0")
    assert (
        page.locator("#evidence a").first.get_attribute("href")
        == "https://pubmed.ncbi.nlm.nih.gov/1/"
    )
    assert (problems, len(requests), page.locator("img").count()) == ([], 1, 0)
    assert "t.tsv" in page.locator("#batches").inner_text()


def drop(page, file):
    transfer = page.evaluate_handle(
        """([name, content]) => {
            const transfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(content), c => c.charCodeAt(0));
            transfer.items.add(new File([bytes], name));
            return transfer;
        }""",
        [Path(file).name, base64.b64encode(Path(file).read_bytes()).decode()],
    )
    page.get_by_test_id("main").dispatch_event("drop", {"dataTransfer": transfer})


def test_neo4j_browser(hostile, page):
    details = hostile.browser()
    assert details.password not in run("browser").stdout
    page.goto(details.address)
    page.get_by_test_id("password").fill(details.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("You are connected")).to_be_visible()
    drop(page, details.favourites)
    drop(page, details.style)
    page.get_by_test_id("navigationFavorites").click()
    page.get_by_text("lbdgraph", exact=True).click()

    def run_favourite(title):
        page.get_by_text(title, exact=True).first.click()
        page.get_by_test_id("editor-Run").click()

    run_favourite("Open discovery")
    expect(page.get_by_test_id("frame").first).to_contain_text('"zinc"')
    run_favourite("Draw a concept's neighbourhood")
    expect(page.locator("g.node")).to_have_count(4)
    assert page.locator('g.node circle[fill="#D55E00"], g.node circle[fill="#0072B2"]').count() > 0
    snap(page, "browser")

    page.get_by_test_id("activeEditor").click()
    page.keyboard.insert_text(details.tour)
    page.get_by_test_id("editor-Run").click()
    snap(page, "tour")
    page.get_by_test_id("nextSlide").first.click()
    expect(page.get_by_role("heading", name="Find a concept")).to_be_visible()
    snap(page, "tour")
