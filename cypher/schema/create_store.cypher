// The store's format and count of changes, and the node whose lock a writer holds. Takes $format.
MERGE (:Store {name: 'lbdgraph-lock'})
MERGE (store:Store {name: 'lbdgraph'})
ON CREATE SET store.format = $format, store.changes = 0
