// Create $size co-occurrences, from columns. $tail and $head are positions in $tails and $heads.
WITH COLLECT { UNWIND $tails AS id MATCH (n:Concept {id: id}) RETURN n } AS tails,
  COLLECT { UNWIND $heads AS id MATCH (n:Concept {id: id}) RETURN n } AS heads
UNWIND range(0, $size - 1) AS i
WITH i, tails[$tail[i]] AS tail, heads[$head[i]] AS head
CREATE (tail)-[:CO_OCCURS {year: $year[i], count: $count[i]}]->(head)
