// What the literature states between each of $pairs (two concept ids), as of $as_of (a year, or
// null). Returns each statement with its count of documents and its $most earliest evidence.
UNWIND range(0, size($pairs) - 1) AS pair
MATCH (a:Concept {id: $pairs[pair][0]}), (b:Concept {id: $pairs[pair][1]})
CALL (a, b) { MATCH (a)-[r]-(b) WHERE r.batches IS NOT NULL RETURN r }
WITH pair, r,
  CASE WHEN $as_of IS NULL THEN size(r.documents) ELSE size([y IN r.years WHERE y <= $as_of]) END AS counted
WHERE counted > 0
RETURN pair, startNode(r).id AS subject, type(r) AS predicate, endNode(r).id AS object,
  CASE counted WHEN size(r.documents) THEN r.count
    ELSE COUNT { UNWIND r.documents[..counted] AS id RETURN DISTINCT id } END AS count,
  COLLECT {
    UNWIND range(0, CASE WHEN counted < $most THEN counted ELSE $most END - 1) AS i
    OPTIONAL MATCH (d:Document {id: r.documents[i]})
    RETURN [r.documents[i], r.years[i], d.title, nullIf(r.sentences[i], '')]
  } AS evidence
