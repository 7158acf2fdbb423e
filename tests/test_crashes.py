"""Laws 1 to 3 when a process is killed or the disk fills. CRASH_ROUNDS=100 runs the long form."""

import os
import random
import resource
import subprocess
import time
from collections import Counter
from contextlib import closing, suppress

import lbdgraph
from lbdgraph.server import LocalServer
from lbdgraph.store import Store, read_state

from support import COMMAND, dump, literature, run, write_literature

ROUNDS = int(os.environ.get("CRASH_ROUNDS", 5))


def seen():
    with lbdgraph.connect() as graph:
        ranking = graph.discover("c004", scorer="jaccard", paths=1).to_dicts()
        return len(graph.batches()), dump(graph), ranking


def started(command):
    return subprocess.Popen(
        [*COMMAND, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def writing(command, server):
    """The command, once it has begun to change the graph."""
    writer = started(command)
    with closing(Store(server.start())) as store:
        while writer.poll() is None and not read_state(store).unfinished:
            time.sleep(0.01)
    return writer


def test_a_kill_at_any_moment_leaves_all_or_nothing(loaded, server, tmp_path):
    files = write_literature(tmp_path, *literature(1, concepts=200, documents=3000), "big")
    commands = {1: ["load", *files, "--name", "big"], 2: ["undo", "big"]}
    states, seconds, whole = {}, {}, {}
    for batches, command in commands.items():
        states[batches], launch = seen(), time.monotonic()
        writer, start = writing(command, server), time.monotonic()
        assert writer.communicate() and writer.returncode == 0
        seconds[batches], whole[batches] = time.monotonic() - start, time.monotonic() - launch
    rng, batches, outcomes = random.Random(1), 1, Counter()
    for turn in range(ROUNDS):
        if batches != 1 + turn % 2:  # loads and undos take turns, whatever became of the last
            run(*commands[batches])
            batches = 1 + turn % 2
        # Most kills come while it writes. Some may come at any time, as while it reads.
        if turn % 5 == 4:
            writer, spans = started(commands[batches]), whole
        else:
            writer, spans = writing(commands[batches], server), seconds
        start = time.monotonic()
        with suppress(subprocess.TimeoutExpired):
            writer.wait(spans[batches] * rng.uniform(0, 1.1))
            spans[batches] = time.monotonic() - start  # a warm server is faster
        victim = server.process() if turn % 3 == 2 else writer
        victim.kill()
        while victim is not writer and server.process() == victim:  # a kill takes a moment
            time.sleep(0.01)
        assert "Traceback" not in writer.communicate()[1]
        now = seen()
        assert now == states[now[0]]
        ending = "cut short" if writer.returncode else "finished"
        outcomes[commands[batches][0], "client" if victim is writer else "server", ending] += 1
        batches = now[0]
    print(outcomes)
    assert any(ending == "cut short" for *_, ending in outcomes)


def test_no_room_for_a_file_loads_nothing(loaded, tmp_path):
    files, before = write_literature(tmp_path, *literature(1, 200, 3000), "big"), seen()
    failures = 0
    for room in (1000, 30_000, 60_000):
        done = subprocess.run(
            [*COMMAND, "load", *files],
            capture_output=True,
            text=True,
            preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        )
        failures += done.stderr.startswith("Error: ")
        assert seen() == before
    assert failures == 3


def test_no_room_for_the_servers_log_loads_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("LBDGRAPH_HOME", str(tmp_path))  # a new log ends where its file does
    server, unlimited = LocalServer("default"), resource.RLIM_INFINITY
    try:
        run("load", *write_literature(tmp_path, *literature(0)))
        files, before = write_literature(tmp_path, *literature(1, 300, 6000), "big"), seen()
        (log,) = server.folder.glob("neo4j/data/transactions/neo4j/neostore*")
        server.process().rlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 10**6, unlimited))
        assert "If its disk is full" in run("load", *files, check=False).stderr
        server.process().rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
        server.stop()
        assert seen() == before
    finally:
        server.stop()
