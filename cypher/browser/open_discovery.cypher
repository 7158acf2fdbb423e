// Open discovery: what is two steps from $source (an id) and not linked to it, as of $as_of (a
// year, or null). Returns the $top best by Jaccard, min, sum over documents.
MATCH (a:Concept {id: $source})
CALL (a) {
  MATCH (a)-[r]-(b:Concept)
  WHERE b <> a AND r.count > 0 AND NOT type(r) STARTS WITH 'NEG_' AND ($as_of IS NULL OR r.year <= $as_of)
  RETURN collect(DISTINCT b) AS linked
}
// Every link that starts at the source or at a neighbour, with the documents that hold it.
UNWIND linked + a AS x
CALL (x) {
  CALL (x) {
    MATCH (x)-[r]-(y:Concept) WHERE NOT type(r) STARTS WITH 'NEG_'
    UNWIND CASE WHEN $as_of IS NULL THEN r.documents
      ELSE r.documents[..size([year IN r.years WHERE year <= $as_of])] END AS document
    RETURN y, document
    UNION
    MATCH (x)<-[:MENTIONS]-(d:Document)
    WHERE ($as_of IS NULL OR d.year <= $as_of) AND d.retracted IS NULL AND d.crowded IS NULL
    MATCH (d)-[:MENTIONS]->(y)
    RETURN y, d.id AS document
  }
  RETURN y, count(*) AS together
}
WITH a, linked, y, collect([x, together]) AS links
CALL (y) {
  CALL (y) {
    MATCH (y)-[r]-(:Concept)
    UNWIND CASE WHEN $as_of IS NULL THEN r.documents
      ELSE r.documents[..size([year IN r.years WHERE year <= $as_of])] END AS document
    RETURN document
    UNION
    MATCH (y)<-[:MENTIONS]-(d:Document)
    WHERE ($as_of IS NULL OR d.year <= $as_of) AND d.retracted IS NULL
    RETURN d.id AS document
  }
  RETURN count(*) AS documents
}
WITH a, linked, collect({concept: y, documents: documents, links: links}) AS reached
WITH a, linked, reached, head([r IN reached WHERE r.concept = a]).documents AS of_a
// For each intermediate: its own documents, and the weight of its link to the source.
UNWIND reached AS r
UNWIND [link IN r.links WHERE CASE WHEN r.concept IN linked THEN link[0] = a ELSE r.concept <> a END] AS link
WITH CASE WHEN link[0] = a THEN r.concept ELSE link[0] END AS b, of_a,
  collect({concept: r.concept, documents: r.documents, together: toFloat(link[1]), first: link[0] = a}) AS ends
WITH of_a, ends, head([e IN ends WHERE e.first]) AS b
WITH ends, b, b.together / (of_a + b.documents - b.together) AS first
UNWIND [e IN ends WHERE NOT e.first] AS c
WITH c.concept AS c, first, c.together / (b.documents + c.documents - c.together) AS second
WITH c, sum(CASE WHEN first < second THEN first ELSE second END) AS score, count(*) AS paths
RETURN c.id AS id, c.name AS name, score, paths
ORDER BY round(score, 10) DESC, id LIMIT $top
