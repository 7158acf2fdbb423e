// Held in an open transaction, so the server frees it the moment a writer dies.
MATCH (lock:Store {name: 'lbdgraph-lock'})
SET lock.held = true
