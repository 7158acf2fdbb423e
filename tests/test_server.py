"""The local server, and what is said when a server cannot be had."""

import hashlib
import socket
import stat
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.request import urlopen

import psutil
import pytest

from lbdgraph import ServerError
from lbdgraph.progress import silent
from lbdgraph.server import LocalServer, jars

from support import COMMAND, run, run_json, write_table


def test_a_server_from_first_need_to_stop(tmp_path):
    assert run_json("status", "--graph", "pair")[0]["server"] == "not created"
    tables = [write_table(tmp_path / f"{name}.tsv", "a b", [(name, "z")]) for name in "xy"]
    loads = [subprocess.Popen([*COMMAND, "--graph", "pair", "load", table]) for table in tables]
    assert [load.wait() for load in loads] == [0, 0]
    status, server = run_json("status", "--graph", "pair")[0], LocalServer("pair")
    assert (status["server"], status["batches"]) == ("running", 2)
    assert b"Neo4j Browser" in urlopen(status["browser"]).read()

    listening = [
        c.laddr.ip for c in server.process().net_connections() if c.status == psutil.CONN_LISTEN
    ]
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
    assert stat.S_IMODE(server.login_file.stat().st_mode) == 0o600
    assert server.login().password not in " ".join(server.process().cmdline())

    run("server", "stop", "--graph", "pair")
    assert run_json("status", "--graph", "pair")[0]["server"] == "stopped"
    port = int(status["uri"].rsplit(":", 1)[1])
    with socket.create_server(("127.0.0.1", port)):
        refused = run("server", "start", "--graph", "pair", "--bolt-port", port, check=False)
        assert f"Port {port} is in use" in refused.stderr
        assert len(run_json("batches", "--graph", "pair")) == 2  # unasked, it moves to a free port
    server.stop()


def test_a_wrong_password(remote):
    done = run("batches", env=remote | {"NEO4J_PASSWORD": "wrong"}, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert 'refused the password for "neo4j"' in done.stderr


@pytest.mark.parametrize("listening", [False, True])
def test_a_dead_or_mute_server(listening):
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        uri = f"bolt://127.0.0.1:{mute.getsockname()[1]}"
        assert run("status", env={"NEO4J_URI": uri}, check=False).stderr.startswith(
            f"Error: Neo4j at {uri} does not answer."
        )


def test_load_names_another_server_and_spares_its_data(graph, remote, tmp_path):
    table = write_table(tmp_path / "t.tsv", "a b", [("x", "y")])
    graph.cypher("CREATE (:Person {id: 'x'})-[:TREATS]->(:Document {id: 'theirs'})")
    assert (
        "other data under labels that lbdgraph needs: Document"
        in run("load", table, env=remote, check=False).stderr
    )
    graph.cypher("MATCH (d:Document) REMOVE d:Document SET d:Patient")
    assert remote["NEO4J_URI"] in run("load", table, env=remote).stderr
    run("undo", "t", env=remote)
    assert graph.cypher("MATCH (a)-->(b) RETURN a.id AS a, b.id AS b") == [
        {"a": "x", "b": "theirs"}
    ]


def test_a_newer_format_is_refused(loaded):
    loaded.cypher("MATCH (s:Store {name: 'lbdgraph'}) SET s.format = 99")
    message = run("batches", check=False).stderr
    loaded._session.store.run("MATCH (s:Store) DELETE s")
    assert "format 99" in message


def test_downloads_are_checked_and_damage_is_mended(tmp_path):
    served = tmp_path / "repository/org/part/1/part-1.jar"
    served.parent.mkdir(parents=True)
    jar = jars.Jar("org:part:1", hashlib.sha256(b"whole jar").hexdigest())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        Thread(target=http.serve_forever, daemon=True).start()
        fetch = partial(
            jars.fetch, [jar], tmp_path / "jars", silent, f"http://127.0.0.1:{http.server_port}"
        )
        with pytest.raises(ServerError, match="Could not download org:part:1"):
            fetch()
        served.write_bytes(b"whole")
        with pytest.raises(ServerError, match="wrong checksum"):
            fetch()
        assert not list((tmp_path / "jars").rglob("*.jar"))
        served.write_bytes(b"whole jar")
        fetch()[0].write_bytes(b"cut")
        assert fetch()[0].read_bytes() == b"whole jar"
        http.shutdown()
