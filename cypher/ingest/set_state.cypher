// Move the batch $name to $state. $graph_version is that of the batches finished from now on.
MATCH (batch:Batch {name: $name}), (store:Store {name: 'lbdgraph'})
SET batch.state = $state, store.changes = store.changes + 1
WITH batch
MATCH (model:Model)
SET model.outdated = coalesce(model.graph_version <> $graph_version, true)
