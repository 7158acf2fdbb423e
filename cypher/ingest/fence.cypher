// Opens every write, and locks the store node until it commits.
// It finds no row once another writer has taken over.
MATCH (store:Store {name: 'lbdgraph'})
SET store.written = datetime()
WITH store WHERE store.writer = $writer
RETURN true AS allowed
