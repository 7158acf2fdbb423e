// How many transactions hold or await the writer's lock.
SHOW TRANSACTIONS YIELD metaData, database
WHERE metaData.lbdgraph = 'writer' AND ($database IS NULL OR database = $database)
RETURN count(*) AS holders
