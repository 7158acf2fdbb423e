// Record a model's $settings (JSON). Until it is finished, its vectors count as outdated.
MERGE (model:Model {kind: $kind})
SET model.settings = $settings, model.graph_version = null, model.outdated = true
