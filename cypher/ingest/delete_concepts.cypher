// Delete the concepts in $id. If vectors go with them, no undo can make the models whole again.
UNWIND $id AS id
MATCH (concept:Concept {id: id})
WITH concept, any(key IN keys(concept) WHERE key = 'line' OR key STARTS WITH 'psi_') AS had_vectors
DETACH DELETE concept
WITH max(had_vectors) AS lost WHERE lost
MATCH (model:Model)
SET model.graph_version = null, model.outdated = true
