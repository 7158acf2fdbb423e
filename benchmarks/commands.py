"""Whole commands, warm Python calls and Browser's queries, on real graphs."""

import lbdgraph

import width
from timing import DATA, command, report, seconds


def run(folder):
    for verb in ("start", "stop"):  # so that a fresh machine's download is not timed
        command("server", verb, "--graph", "warming")
    report("demo, with Neo4j already downloaded", command("demo"), "s")
    command("server", "stop", "--graph", "demo")

    on = ["--graph", "biogrid"]
    command("server", "start", *on)
    report(
        "load BioGRID human, into a new server",
        command("load", DATA / "interactions/biogrid-human.tsv.gz", *on),
        "s",
    )
    report("build LINE, and store it", command("build", "line", *on), "s")
    with lbdgraph.connect("biogrid") as graph:
        for scorer in ("jaccard", "od-2", "default"):
            ask = ["discover", "BRCA1", "--scorer", scorer, *on]
            report(f"first discover by {scorer}, with any training", command(*ask), "s")
            report(
                f"discover by {scorer}, as a process",
                sorted(command(*ask) for _ in range(3))[1],
                "s",
            )
            for source in ("RAD52", "BRCA1", "UBC"):
                report(
                    f"discover {source} by {scorer}, warm",
                    seconds(lambda s=source, by=scorer: graph.discover(s, scorer=by), 7),
                    "s",
                )
        report(
            "48 baselines over 6,419 queries",
            command("evaluate", "--as-of", 2014, "--scorer", "lion", *on),
            "s",
        )
        width.time_questions("biogrid", "RAD52", "TP53")
        width.time_keeping("biogrid", "biogrid-human", folder)
        graph.stop_server()

    with lbdgraph.connect("hetionet") as graph:
        files = sorted(DATA.glob("literature/hetionet/*.gz"))
        report(
            "load Hetionet, with the server's set-up",
            command("load", *files, "--graph", "hetionet"),
            "s",
        )
        graph.build("line")
        width.time_questions("hetionet", "migraine", "Topiramate", "TREATS")
        graph.stop_server()
