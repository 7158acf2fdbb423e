// Return once the vector index answers.
CALL db.awaitIndex('lbdgraph_line', 86400)
