// All that a command needs to know before it starts: the format, the batches and the models.
MATCH (store:Store {name: 'lbdgraph'})
RETURN store.format AS format, store.changes AS changes,
  COLLECT { MATCH (b:Batch) RETURN properties(b) ORDER BY b.number } AS batches,
  COLLECT { MATCH (m:Model) RETURN properties(m) ORDER BY m.kind } AS models
