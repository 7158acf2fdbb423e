// Which of lbdgraph's labels other data already uses, in a database that has no lbdgraph store.
UNWIND ['Batch', 'Claims', 'Concept', 'Document', 'Model'] AS label
CALL (label) { MATCH (n:$(label)) RETURN n LIMIT 1 }
WITH label WHERE NOT EXISTS { (:Store {name: 'lbdgraph'}) }
RETURN label
