"""What it takes to reach a Neo4j server."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Login:
    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None
    browser: str | None = None

    @classmethod
    def from_environment(cls) -> Login | None:
        uri = os.environ.get("NEO4J_URI")
        if not uri:
            return None
        return cls(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD") or None,
            os.environ.get("NEO4J_DATABASE") or None,
        )
