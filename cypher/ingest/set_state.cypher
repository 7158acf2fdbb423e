// Move the batch $name to $state. $graph_version is that of the batches finished from now on.
MATCH (batch:Batch {name: $name})
SET batch.state = $state
WITH batch
MATCH (model:Model)
SET model.outdated = coalesce(model.graph_version <> $graph_version, true)
