// What a batch added
// Draws some of the statements and mentions that no other batch holds. null is the last batch.
WITH null AS name
MATCH (batch:Batch {state: 'finished'}) WHERE batch.name = coalesce(name, batch.name)
WITH batch ORDER BY batch.number DESC LIMIT 1
MATCH (c:Concept) WHERE batch.name IN c.batches
MATCH path = ()-[r]->(c) WHERE r.batches = [batch.name]
RETURN path LIMIT 50
