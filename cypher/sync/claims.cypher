// The claims of the batch $name, as Parquet files.
MATCH (:Batch {name: $name})-[:CLAIMS]->(claims:Claims)
RETURN claims.part AS part, claims.parquet AS parquet
