"""List the links, statements and concepts that one batch changes."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lbdgraph.arrays import Indices, Offsets
from lbdgraph.loaders import shown
from lbdgraph.loaders.affected import Side, sides
from lbdgraph.loaders.difference import Difference
from lbdgraph.loaders.facts import run_script, scratch_database
from lbdgraph.results import Change, Rows
from lbdgraph.snapshot.evidence import Evidence


def changes(scratch: Path, undoing: Difference, top: int) -> Rows[Change]:
    """`undoing` is the difference that taking the batch away would make."""
    later, earlier = sides(undoing)
    with scratch_database(scratch) as database:
        database.register("earlier_statements", _statements(earlier))
        database.register("later_statements", stated := _statements(later))
        database.register("linked", _linked(earlier.evidence, stated))
        database.register("earlier_concepts", earlier.evidence.concepts)
        database.register("later_concepts", later.evidence.concepts)
        run_script(database, "changes")
        tally = database.sql(
            "SELECT change[3:], count(*) FROM changes GROUP BY change ORDER BY change"
        )
        summary = "; ".join(f"{kind}: {number:,}" for kind, number in tally.fetchall())
        rows = database.execute(
            """SELECT * REPLACE (change[3:] AS change) FROM changes c
            ORDER BY c.change, abs(documents) DESC, subject, predicate, object LIMIT ?""",
            [top or None],
        ).fetchall()
    return Rows(
        (Change(*row) for row in rows), [f"{summary or 'The other batches hold all that it does'}."]
    )


def _statements(side: Side) -> pa.Table:
    """Those that may differ, co-occurrences among them."""
    tables = [shown.named(side.evidence, some) for some in shown.tallies(side.evidence, side.rows)]
    return pa.concat_tables([side.pairs, *tables], promote_options="permissive")


def _linked(evidence: Evidence, pairs: pa.Table) -> pa.Table:
    """Those of the pairs that the evidence links in any way, either way round."""

    def keys(ones: Indices, others: Indices) -> Offsets:
        return np.minimum(ones, others).astype(np.int64) << 32 | np.maximum(ones, others)

    ends = shown.numbered(evidence, pairs)
    subjects, predicates, objects, documents = evidence.predications[:4]
    rows = np.asarray(pc.is_in(pa.array(keys(subjects, objects)), pa.array(keys(*ends))))
    rows = rows & evidence.affirming[predicates] & ~evidence.retracted[documents]
    stated = pa.table({"tail": subjects[rows], "head": objects[rows]})
    mentioned = shown.co_occurrences_of(evidence, ends).select(stated.column_names)
    return shown.named(evidence, pa.concat_tables([stated, mentioned]))
