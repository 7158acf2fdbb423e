// Move the batches $names to $state. $graph_version is that of the batches finished from now on.
MATCH (batch:Batch), (store:Store {name: 'lbdgraph'}) WHERE batch.name IN $names
SET batch.state = $state, store.changes = store.changes + 1
WITH count(*) AS moved
MATCH (model:Model)
SET model.outdated = coalesce(model.graph_version <> $graph_version, true)
