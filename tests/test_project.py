"""The project as a newcomer meets it."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from dataclasses import fields

import nbclient
import nbformat
import yaml
from typer.testing import CliRunner

import lbdgraph
from lbdgraph import keywords, objects, options
from lbdgraph.cli import app
from lbdgraph.server import LocalServer, process

import test_pubmed
from support import COMMAND, ROOT, long, run, run_json, write_table
from test_pubmed import pubmed  # noqa: F401

LAYERS = [
    "cli", "graph objects demo", "report evaluation loaders", "discovery", "store server",
    "rankers", "psi line analogy", "scorers", "snapshot",
]  # fmt: skip


@long
def test_the_demo(remote):
    done = run("demo", env=remote | {"NEO4J_PASSWORD": "never used"})
    run("remove", "demo", "--yes")
    assert "reported later: PMID:" in done.stdout
    for words in ["/browser/", "Human Phenotype Ontology", "curated", "no dates", "of all candid"]:
        assert words in done.stderr


def test_a_checkout_without_symbolic_links_builds(tmp_path):
    copy, unwanted = tmp_path / "checkout", (".*", "*.egg-info", "build", "__pycache__")
    shutil.copytree(ROOT, copy, symlinks=True, ignore=shutil.ignore_patterns(*unwanted))
    for name in ("loaders", "cypher"):  # git leaves a text file in the link's place
        (copy / "lbdgraph" / name).unlink()
        (copy / "lbdgraph" / name).write_text(f"../{name}")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", copy], check=True, capture_output=True
    )
    packed = zipfile.ZipFile(next(copy.glob("dist/*.whl"))).namelist()
    sources = [
        path for name in ("lbdgraph", "loaders", "cypher") for path in (copy / name).rglob("*.*")
    ]
    assert {name for name in packed if ".dist-info" not in name} == {
        "lbdgraph/" + str(path.relative_to(copy)).removeprefix("lbdgraph/") for path in sources
    }


def test_imports_point_one_way():
    level = {name: row for row, names in enumerate(LAYERS) for name in names.split()}
    for package, row in level.items():
        for path in [
            *(ROOT / "lbdgraph" / package).rglob("*.py"),
            *ROOT.glob(f"lbdgraph/{package}.py"),
        ]:
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    start = getattr(node, "module", None)
                    for parts in (
                        f"{start}.{name.name}".removeprefix("None.").split(".")
                        for name in node.names
                    ):
                        assert parts[0] != "lbdgraph" or level.get([*parts, ""][1], row) >= row, (
                            path
                        )
                        assert row < level["rankers"] or parts[0] not in (
                            "neo4j",
                            "typer",
                            "rich",
                        ), path


def test_the_typed_keywords_are_the_options():
    for typed, groups in {
        keywords.Load: "Reading Fetching",
        keywords.Build: "ModelChanges PsiChanges LineChanges RankerChanges",
        keywords.Discover: "Scope Sources Steering Novelty Method Cues Analogy Keeping",
        keywords.Evaluate: "Scope Judging TimeSlice Method Cues HeldOut",
    }.items():
        assert typed.__optional_keys__ == {
            field.name for group in groups.split() for field in fields(getattr(options, group))
        }


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    for name in (command.callback.__name__ for command in app.registered_commands):
        assert f"Example: lbdgraph {name}" in CliRunner().invoke(app, [name, "--help"]).output
        assert f"lbdgraph {name}" in manual


def test_the_commands_in_the_manual(graph, pubmed, tmp_path, monkeypatch):  # noqa: F811
    for pmid, (year, headings) in test_pubmed.PAPERS.items():
        renamed = [heading.replace("Migraine", "Migraine Disorders") for heading in headings]
        monkeypatch.setitem(test_pubmed.PAPERS, pmid, (year, renamed))
    monkeypatch.chdir(tmp_path)
    rows = [
        row
        for number, disease in enumerate(["Migraine Disorders", "gout", "asthma"])
        for row in [
            (f"gene{number}", "CAUSES", disease, 1980, "Gene", "Disease"),
            (f"drug{number}", "INHIBITS", f"gene{number}", 1980, "Drug", "Gene"),
            (f"drug{number}", "TREATS", disease, 1990, "Drug", "Disease"),
        ]
    ]
    header = "subject predicate object year subject_type object_type"
    write_table(tmp_path / "june.tsv", "a b", [("x", "y")])
    for page in ["tutorial", "loading", "discovery", "evaluation", "graph", "running"]:
        if page == "loading":
            graph.load(write_table(tmp_path / "more.tsv", header, rows))
        text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
        for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.S):
            if language == "sh":
                for line in block.splitlines():
                    done = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
                    assert done.exit_code == 0, (line, done.output)
            else:
                graph.cypher(block) if language == "cypher" else exec(block, {})
    assert "Magnesium" in (tmp_path / "migraine.html").read_text(encoding="utf-8")


def test_the_notebook_and_its_objects(graph):
    notebook = nbformat.read(ROOT / "examples/discovery.ipynb", 4)
    notebook.cells[1].source = notebook.cells[1].source.replace('"notebook"', '"default"')
    outputs = [
        o.data
        for cell in nbclient.execute(notebook).cells
        for o in cell.get("outputs", [])
        if "data" in o
    ]
    assert "<td>magnesium</td>" in outputs[1]["text/html"]
    assert outputs[-1]["text/plain"] == "['aspirin', 'clotting', 'magnesium', 'migraine', 'spasm']"
    graph.cypher(
        "MATCH (d:Document {id: 'example-1'}), (c:Concept {id: 'spasm'}) CREATE "
        "(d)-[:MENTIONS]->(c)"
    )
    spasm = objects.repository(graph).get(objects.Concept, "spasm")
    assert (spasm.count, [document.year for document in spasm.mentioned_in]) == (2, [1980])


def test_the_compose_files_settings_on_a_separate_server(tmp_path, monkeypatch):
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text(encoding="utf-8"))[
        "services"
    ]
    environment, usual = services["neo4j"]["environment"], process.neo4j_conf
    assert ":?" in environment.pop("NEO4J_AUTH")
    assert all(port.startswith("127.0.0.1:") for port in services["neo4j"]["ports"])
    # The image's rule for turning a variable into a setting. An unknown one stops the server.
    theirs = {
        name[6:].replace("_", ".").replace("..", "_"): value for name, value in environment.items()
    }

    def conf(*ports):
        ours = dict(
            line.split("=")
            for line in usual(*ports).splitlines()
            if "address" in line or "netty" in line
        )
        return "".join(f"{name}={value}\n" for name, value in (ours | theirs).items())

    monkeypatch.setattr(process, "neo4j_conf", conf)
    login = LocalServer("compose").start()
    scheme = services["lbdgraph"]["environment"]["NEO4J_URI"].split(":")[0]
    env = {"NEO4J_URI": login.uri.replace("bolt", scheme), "NEO4J_PASSWORD": login.password}
    run("load", write_table(tmp_path / "t.tsv", "a b", [("x", "y"), ("y", "z")]), env=env)
    assert [row["id"] for row in run_json("discover", "x", "--scorer", "l3", env=env)] == ["z"]
    assert run("remove", "compose", input="n\n", check=False).returncode == 1
    assert "compose" in [row["graph"] for row in run_json("graphs")]
    run("remove", "compose", input="y\n")
    assert "compose" not in [row.graph for row in lbdgraph.graphs()]


def test_a_closed_pipe_is_no_error(loaded):
    assert run("--version").stdout.startswith("lbdgraph 0.")
    asking = subprocess.Popen(
        [*COMMAND, "find", "c"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    asking.stdout.close()
    assert asking.stderr.read() == b""
