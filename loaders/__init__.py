"""From files to Neo4j (formats, ingest), and from Neo4j to arrays (sync)."""
