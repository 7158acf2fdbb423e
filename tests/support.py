"""Small graphs, and plain slow statements of what the product computes."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest

from lbdgraph import browser
from lbdgraph.cache import Cache
from lbdgraph.discovery.study import Study
from lbdgraph.loaders.facts import derive, scratch_database
from lbdgraph.loaders.numbering import evidence_arrays
from lbdgraph.loaders.reading import read_batch
from lbdgraph.options import Reading, Scope
from lbdgraph.progress import silent

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "lbdgraph"]
PREDICATIONS = "subject predicate object pmid year"
MENTIONS = "concept pmid year"
long = pytest.mark.skipif(not os.environ.get("LONG"), reason="takes minutes: set LONG=1")


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return SHARED / name


def write_table(path, header, rows):
    lines = [header.split(), *rows]
    cells = (["" if cell is None else str(cell) for cell in line] for line in lines)
    path.write_text("".join("\t".join(line) + "\n" for line in cells), encoding="utf-8")
    return path


def run(*arguments, env=None, check=True, input=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        input=input,
        env={**os.environ, **(env or {})},
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == 0 or not check, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--output", "json", **options).stdout)


def facts_of(*files, query=None, **options):
    """Files as evidence arrays, or the rows of a query on their facts, without a server."""
    with (
        read_batch(files, Reading(**options), silent) as draft,
        tempfile.TemporaryDirectory() as scratch,
        scratch_database(Path(scratch)) as database,
    ):
        derive(database, "facts", [("batch", draft.folder)])
        return database.sql(query).fetchall() if query else evidence_arrays(database)


def study_of(folder, *files, as_of=None, **options):
    return Study(
        facts_of(*files), Cache(Path(tempfile.mkdtemp(dir=folder))), Scope(as_of), **options
    )


def ids_of(study):
    return study.evidence.concepts["id"].take(study.snapshot.members).to_pylist()


def literature(seed, concepts=30, documents=60, years=(2000, 2010), topics=3):
    """Predications and mentions in which documents keep to a topic. Some have no year."""
    rng = random.Random(seed)
    predications, mentions = [], []
    for pmid in range(1, documents + 1):
        year = rng.randint(*years) if rng.random() < 0.95 else None
        topic = rng.randrange(topics)
        weights = [(9 if c % topics == topic else 0.3) / (3 + c) ** 0.5 for c in range(concepts)]
        picked = [f"c{c:03}" for c in rng.choices(range(concepts), weights, k=5)]
        predicate = rng.choice(["TREATS", "CAUSES", "INTERACTS_WITH", "NEG_TREATS"])
        predications.append((picked[0], predicate, picked[1], pmid, year))
        mentions += [(concept, pmid, year) for concept in picked[2 : rng.randint(2, 5)]]
    return predications, mentions


def analogies(seed, diseases=40, drugs=120, genes=200):
    """Each drug INHIBITS a gene that CAUSES the disease it TREATS, among random statements."""
    rng, rows = random.Random(seed), set()
    for drug in range(drugs):
        disease = drug % diseases
        gene = f"gene{disease * 3 + drug // diseases}"
        rows |= {
            (f"drug{drug}", "TREATS", f"disease{disease}"),
            (f"drug{drug}", "INHIBITS", gene),
            (gene, "CAUSES", f"disease{disease}"),
        }
        for _ in range(2):
            one, other, third = (f"gene{number}" for number in rng.sample(range(genes), 3))
            rows |= {
                (f"drug{drug}", "STIMULATES", one),
                (other, "AFFECTS", f"disease{disease}"),
                (one, "INTERACTS_WITH", third),
            }
    return sorted(rows)


def write_typed(path, statements):
    """A concept's type is its id without the number."""
    rows = [(s, p, o, s.rstrip("0123456789"), o.rstrip("0123456789")) for s, p, o in statements]
    return write_table(path, "subject predicate object subject_type object_type", rows)


def write_literature(folder, predications, mentions, name="literature"):
    tables = {"p": (PREDICATIONS, predications), "m": (MENTIONS, mentions)}
    return [
        write_table(folder / f"{name}-{k}.tsv", *table) for k, table in tables.items() if table[1]
    ]


def contexts_by_hand(predications, mentions, as_of=None):
    """The documents of each concept, and of each link in both directions."""
    holding, linking, mentioned = defaultdict(set), defaultdict(set), defaultdict(set)

    def counts(year):
        return as_of is None or (year is not None and year <= as_of)

    for subject, predicate, object_, pmid, year in predications:
        if counts(year):
            holding[subject].add(pmid)
            holding[object_].add(pmid)
            if subject != object_ and not predicate.startswith("NEG_"):
                linking[subject, object_].add(pmid)
                linking[object_, subject].add(pmid)
    for concept, pmid, year in mentions:
        if counts(year):
            holding[concept].add(pmid)
            mentioned[pmid].add(concept)
    for pmid, concepts in mentioned.items():
        for a in concepts:
            for b in concepts - {a}:
                linking[a, b].add(pmid)
    return dict(holding), dict(linking)


def pasted(graph, name, **values):
    """Run a query of the Browser library, after changing the values on its first line."""
    (query,) = (text for file, text in browser.queries().items() if file[3:] == f"{name}.cypher")
    for key, value in values.items():
        query = re.sub(
            rf"(null|\d+|'\w*') AS {key}\b", f"{json.dumps(value)} AS {key}", query, count=1
        )
    return graph.cypher(query)


def dump(graph):
    """All that Browser shows of the facts, apart from which batches claim them."""
    nodes = graph.cypher("MATCH (n:Concept|Document) RETURN labels(n) AS l, properties(n) AS p")
    arrows = graph.cypher(
        "MATCH (a:Concept|Document)-[r]->(b) RETURN [a.id, type(r), b.id] AS l, properties(r) AS p"
    )
    for node in nodes:
        node["l"].sort()
    rows = [
        (row["l"], {k: v for k, v in row["p"].items() if k != "batches"}) for row in nodes + arrows
    ]
    return sorted(json.dumps(row, sort_keys=True, default=bytes.hex) for row in rows)
