"""An answer as one web page that needs nothing else."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from importlib.resources import files
from string import Template
from typing import Any

from lbdgraph.results import PUBMED, Discovery, Rows
from lbdgraph.store import Batch


def as_html(found: Rows[Discovery], settings: Mapping[str, Any], batches: Sequence[Batch]) -> str:
    data = {
        "rows": found.to_dicts(),
        "notes": found.notes,
        "settings": settings,
        "batches": [asdict(batch) for batch in batches],
        "made": date.today().isoformat(),
        "pubmed": PUBMED,
    }
    html, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    # The script puts loaded text into the page only as text, and none of it can end its element.
    embedded = json.dumps(data, default=str).replace("<", "\\u003c")
    return Template(html).substitute(style=style, script=script, data=embedded)
