// Delete $size statements or co-occurrences, all of one type.
// After a crash, some may be gone already.
WITH COLLECT { UNWIND $tails AS id OPTIONAL MATCH (n:Concept {id: id}) RETURN n } AS tails,
  COLLECT { UNWIND $heads AS id OPTIONAL MATCH (n:Concept {id: id}) RETURN n } AS heads
UNWIND range(0, $size - 1) AS i
WITH i, tails[$tail[i]] AS tail, heads[$head[i]] AS head
MATCH (tail)-[statement:`TYPE`]->(head)
DELETE statement
