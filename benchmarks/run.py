"""Run the benchmarks: `run.py` for all, or `run.py psi line` for some.

Peers are used where they are found: the packages torch-hd and pubmed-parser, and the
programs that SEMANTIC_VECTORS (a jar), LINE_PROGRAM and PECANPY name.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import lbdgraph

from timing import DATA, ROOT

SECTIONS = [
    "psi",
    "line",
    "readers",
    "bolt",
    "commands",
    "analogy_settings",
    "quality",
    "years",
    "small",
    "inputs",
    "calibration",
    "scale",
]

if __name__ == "__main__":
    sys.path.append(str(ROOT / "tests"))  # for `support`, which reads files without a server
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LBDGRAPH_HOME"] = scratch
        os.environ.pop("NEO4J_URI", None)
        try:
            for name in sys.argv[1:] or SECTIONS:
                if name in ("bolt", "scale") or DATA.exists():
                    importlib.import_module(name).run(Path(tempfile.mkdtemp(dir=scratch)))
                else:
                    print(f"{name}: skipped, for want of {DATA}")
        finally:
            for graph in lbdgraph.graphs():
                lbdgraph.remove(graph.graph)
