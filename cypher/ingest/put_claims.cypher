// One Parquet part of the batch $name.
MATCH (batch:Batch {name: $name})
CREATE (batch)-[:CLAIMS]->(:Claims {part: $part, parquet: $parquet})
