"""Every question, through the command, Python and Browser."""

import lbdgraph
from lbdgraph import browser

from support import pasted
from timing import command, report, seconds


def time_questions(name, source, target, relation=None):
    """Warm, on a loaded graph. Each is asked once first, so that its models are built."""
    questions = [
        ("status", [], {}),
        ("find", [source], {}),
        ("evidence", [source, target], {}),
        ("similar", [source], {}),
        ("discover", [source], {"scorer": "jaccard"}),
        ("discover", [source], {}),
        ("discover", [source, target], {}),
        ("discover", [source], {"hops": 3}),
        *[("discover", [source], {"relation": relation})] * bool(relation),
    ]
    with lbdgraph.connect(name) as graph:
        for verb, words, options in questions:
            line = [verb, *words, *(f"--{key}={value}" for key, value in options.items())]
            job = f"{name}: {' '.join(line)}"

            def ask(verb=verb, words=words, options=options):
                getattr(graph, verb)(*words, **options)

            ask()
            report(f"{job}; Python", seconds(ask, 5), "s")
            report(f"{job}; command", seconds(lambda w=line: command(*w, "--graph", name), 3), "s")
        for query in (file[3:-7] for file in browser.queries()):
            took = seconds(lambda q=query: pasted(graph, q, source=source, target=target), 3)
            report(f"{name}: Browser's {query}", took, "s")


def time_keeping(name, batch, folder):
    """It ends by undoing the batch."""
    for line in (
        ["batches", batch],
        ["backup", folder / f"{name}.zip"],
        ["export", folder / f"{name}-tables"],
        ["undo", batch],
    ):
        report(f"{name}: {line[0]}", command(*line, "--graph", name), "s")
