// A few parts of the batch $name, since each is megabytes. Returns how many.
MATCH (:Batch {name: $name})-[:CLAIMS]->(claims:Claims)
WITH claims LIMIT 4
DETACH DELETE claims
RETURN count(*) AS deleted
