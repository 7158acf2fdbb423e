// Opens every write. It finds no row once another writer has taken over.
MATCH (store:Store {name: 'lbdgraph'})
SET store.changes = store.changes + 1
WITH store WHERE store.writer = $writer
RETURN store.changes AS changes
