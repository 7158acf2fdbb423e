"""A connection that fails at once, and with lbdgraph's own errors."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j import exceptions

from lbdgraph.cypher import cypher
from lbdgraph.errors import ServerError
from lbdgraph.login import Login

CONNECT_SECONDS = 5

# The driver logs each failure that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Store:
    def __init__(self, login: Login) -> None:
        self.login = login
        with self.translating_errors():
            self._driver = neo4j.GraphDatabase.driver(
                login.uri,
                auth=(login.username, login.password) if login.password else None,
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                liveness_check_timeout=0,  # a local server may have been restarted
            )

    def close(self) -> None:
        self._driver.close()

    def session(self, **options: Any) -> neo4j.Session:
        # Shared bookmarks let a cluster's readers see what this client has written.
        bookmarks = (
            self._driver.execute_query_bookmark_manager
            if self.login.uri.startswith("neo4j")
            else None
        )
        return self._driver.session(
            database=self.login.database, bookmark_manager=bookmarks, **options
        )

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.run(cypher(query), parameters)

    def run(self, text: str, parameters: dict[str, Any] | None = None) -> list[neo4j.Record]:
        with self.translating_errors(), self.session(fetch_size=-1) as session:
            return list(session.run(text, parameters))

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        uri = self.login.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f'Neo4j at {uri} refused the password for "{self.login.username}".\n'
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise ServerError(
                f'"{uri}" is no Neo4j address. It should look like bolt://host:7687.'
            ) from error
        except (exceptions.DatabaseError, exceptions.DatabaseUnavailable) as error:
            raise ServerError(
                f"Neo4j at {uri} failed: {error.message}\nIf its disk is full, make room and "
                "restart it: for a local graph, run `lbdgraph server stop` and try again."
            ) from error
        except exceptions.Neo4jError as error:
            raise ServerError(f"Neo4j at {uri} refused a request: {error.message}") from error
        except exceptions.DriverError as error:
            raise ServerError(
                f"Neo4j at {uri} does not answer.\n"
                "Check the address and that the server is running, then try again."
            ) from error
