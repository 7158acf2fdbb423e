"""Write a graph as plain tables."""

import tempfile
from pathlib import Path

from lbdgraph.cache import whole_folder
from lbdgraph.errors import LbdgraphError
from lbdgraph.loaders.facts import count, derive, run_script, scratch_database
from lbdgraph.session import Session
from lbdgraph.spelling import FORMULA

TABLES = ("concepts", "documents", "predications", "mentions", "weights")


def export(session: Session, folder: Path) -> dict[str, int]:
    """The rows written to each file."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LbdgraphError(
            f"{folder} is not an empty folder. Choose another: nothing was changed."
        )
    state, written = session.state(), {}
    session.require(state)
    with tempfile.TemporaryDirectory() as scratch, scratch_database(Path(scratch)) as database:
        derive(database, "facts", session.claims(state))
        run_script(database, "exported")
        with whole_folder(folder.absolute()) as draft:
            for table in TABLES:
                if rows := count(database, f"exported_{table}"):
                    view = database.table(f"exported_{table}")
                    cells = [
                        f"""regexp_replace("{name}", $${FORMULA}$$, $$'\\0$$) AS "{name}\""""
                        if kind == "VARCHAR" and name != "by_year"
                        else f'"{name}"'
                        for name, kind in zip(view.columns, view.types)
                    ]
                    view.order("ALL").select(", ".join(cells)).write_csv(
                        str(draft / f"{table}.csv")
                    )
                    written[f"{table}.csv"] = rows
    return written
