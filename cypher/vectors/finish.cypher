// The model $kind now belongs to $graph_version.
MATCH (model:Model {kind: $kind})
SET model.graph_version = $graph_version, model.outdated = false
