"""Discoveries saved as nodes, to explore in Browser."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lbdgraph.errors import LbdgraphError
from lbdgraph.results import Discovery
from lbdgraph.store.writer import Writer


def save(
    writer: Writer, name: str, found: Sequence[Discovery], settings: Mapping[str, Any]
) -> None:
    rows = [
        {
            "source": one.source,
            "target": one.paths[0].ids[-1] if one.paths else one.id,
            "through": list(dict.fromkeys(id_ for path in one.paths for id_ in path.ids[1:-1])),
            "properties": {
                "caption": f"{one.rank}. {one.symbol or one.name}?",
                **{field: getattr(one, field) for field in ("rank", "score", "p_value", "flags")},
                "settings": json.dumps(settings, default=str),
            },
        }
        for one in found
        if one.rank
    ]
    if rows and not writer.write("discover/save", name=name, rows=rows)[0]["saved"]:
        raise LbdgraphError(f'Hypotheses called "{name}" exist. Choose another name.')
