// An answer of `lbdgraph discover`: paste it into Neo4j Browser.
UNWIND $statements AS s
MATCH path = (:Concept {id: s[0]})-[r]->(:Concept {id: s[2]}) WHERE type(r) = s[1]
RETURN path
