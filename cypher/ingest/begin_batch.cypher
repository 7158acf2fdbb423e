// A batch starts out 'staging': only its claims are being written. Takes $batch (its properties).
OPTIONAL MATCH (earlier:Batch)
WITH coalesce(max(earlier.number), 0) + 1 AS number
CREATE (batch:Batch {state: 'staging', number: number})
SET batch += $batch
