# NEO4J_PASSWORD=... DATA=/your/files docker compose -f docker/compose.yaml run --rm lbdgraph load june.tsv
name: lbdgraph

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?choose a password of 8 or more characters}
      NEO4J_server_memory_heap_max__size: 3g
      NEO4J_server_memory_pagecache_size: 2g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 60
    restart: unless-stopped

  lbdgraph:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [command]  # run on demand, not by `up`
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: neo4j://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?choose a password of 8 or more characters}
    volumes:
      - cache:/home/researcher/lbdgraph
      - ${DATA:-.}:/data

volumes:
  graph:
  cache:
