// The batch $name, once its claims are gone. With the last batch go the models.
MATCH (batch:Batch {name: $name})
DETACH DELETE batch
WITH count(*) AS deleted
MATCH (model:Model) WHERE NOT EXISTS { (:Batch) }
DETACH DELETE model
