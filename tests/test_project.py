"""The project as a newcomer meets it."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from lbdgraph.cli import app

from support import ROOT, run


def test_the_demo(remote):
    done = run("demo", env=remote | {"NEO4J_PASSWORD": "never used"})
    run("server", "stop", "--graph", "demo")
    assert "reported later: PMID:" in done.stdout
    for words in [
        "/browser/",
        "Human Phenotype Ontology",
        "curated",
        "no dates",
        "of all candidates",
    ]:
        assert words in done.stderr


def test_a_checkout_without_symbolic_links_builds(tmp_path):
    copy = tmp_path / "checkout"
    shutil.copytree(
        ROOT,
        copy,
        symlinks=True,
        ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "__pycache__"),
    )
    for name in ("loaders", "cypher"):  # git leaves a text file in the link's place
        (copy / "lbdgraph" / name).unlink()
        (copy / "lbdgraph" / name).write_text(f"../{name}")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", copy], check=True, capture_output=True
    )
    packed = {
        name
        for name in zipfile.ZipFile(next(copy.glob("dist/*.whl"))).namelist()
        if ".dist-info" not in name
    }
    sources = [
        path for name in ("lbdgraph", "loaders", "cypher") for path in (copy / name).rglob("*.*")
    ]
    assert packed == {
        "lbdgraph/" + str(path.relative_to(copy)).removeprefix("lbdgraph/") for path in sources
    }


@pytest.mark.parametrize("package", ["snapshot", "scorers", "psi", "line", "rankers"])
def test_the_array_packages_know_nothing_of_neo4j_or_the_terminal(package):
    modules = [
        f"lbdgraph.{package}.{path.stem}"
        for path in (ROOT / "lbdgraph" / package).glob("[a-z]*.py")
    ]
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"neo4j", "typer", "rich", "lbdgraph.discovery", "lbdgraph.loaders"} & set(imported)


def test_every_command_has_an_example_and_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    for command in app.registered_commands:
        assert f"Example: lbdgraph {command.callback.__name__}" in command.callback.__doc__
        assert f"lbdgraph {command.callback.__name__}" in manual
