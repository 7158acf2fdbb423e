"""One real Neo4j serves the whole run, and is emptied before each test that uses it."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

import lbdgraph
from lbdgraph import places
from lbdgraph.server import LocalServer

from support import literature, write_literature

# Test files run side by side, and more threads within each would only fight for the cores.
os.environ["OMP_NUM_THREADS"] = "1"
# Containers often set this, and each command that a test runs would compile its imports afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "NCBI_"))]:
            patch.delenv(name)
        patch.setenv("LBDGRAPH_HOME", str(tmp_path_factory.mktemp("home")))
        # The servers here are short-lived, and the optimising compiler would only take a core.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield places.home()
        for name in places.local_graphs():
            LocalServer(name).stop()


@pytest.fixture
def server():
    server = LocalServer("default")
    server.start()
    return server


@pytest.fixture
def graph(server):
    shutil.rmtree(server.folder / "cache", ignore_errors=True)
    with lbdgraph.connect() as graph:
        graph.cypher("DROP INDEX lbdgraph_line IF EXISTS")
        graph.cypher("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
        graph.cypher("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 50000 ROWS")
        yield graph


@pytest.fixture
def remote(server):
    """The environment that points a command at the test server, as at anyone else's."""
    login = server.login()
    return {
        "NEO4J_URI": login.uri,
        "NEO4J_USERNAME": login.username,
        "NEO4J_PASSWORD": login.password,
    }


@pytest.fixture
def loaded(graph, tmp_path):
    graph.load(*write_literature(tmp_path, *literature(0)), name="base")
    return graph
