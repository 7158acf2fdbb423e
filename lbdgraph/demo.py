"""From nothing to a discovery on real data."""

import tempfile
from pathlib import Path

from lbdgraph.graph import Graph
from lbdgraph.loaders import hpo
from lbdgraph.results import Discovery, Rows

GRAPH, BATCH = "demo", "hpo"
SOURCE, AS_OF = "Migraine", 2018


def demo(graph: Graph, top: int = 10) -> Rows[Discovery]:
    """Which phenotypes might go with migraine, as of a past year, and which were reported later."""
    if BATCH not in [batch.name for batch in graph.batches()]:
        with tempfile.TemporaryDirectory() as folder:
            graph.load(*hpo.write_tables(Path(folder)), name=BATCH)
    rows = graph.discover(SOURCE, as_of=AS_OF, type="Phenotype", top=top, paths=2)
    everything = graph.discover(
        SOURCE, as_of=AS_OF, type="Phenotype", top=0, paths=0, scorer="degree"
    )
    later, base = (sum(row.reported is not None for row in some) for some in (rows, everything))
    hindsight = (
        f"{later} of these {len(rows)} were reported later, "
        f"against {base / len(everything):.0%} of all candidates."
    )
    return Rows(rows, [*rows.notes, hindsight, hpo.CAVEAT, hpo.CREDIT])
