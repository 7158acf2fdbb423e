// A link's history
// The documents that state it or mention both ends, by year.
WITH null AS source, null AS target
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
CALL (a, target) {
  MATCH (c:Concept) WHERE toLower(target) IN [toLower(c.id), toLower(c.name), toLower(c.symbol)]
  RETURN c ORDER BY c.count DESC LIMIT 1
  UNION
  WITH * WHERE target IS NULL
  MATCH (a)--(c:Concept) WHERE c <> a RETURN c ORDER BY c.id LIMIT 1
}
CALL (a, c) {
  MATCH (a)-[r]-(c) WHERE r.documents IS NOT NULL
  UNWIND range(0, size(r.documents) - 1) AS i
  RETURN type(r) AS predicate, r.documents[i] AS document, r.years[i] AS year
  UNION
  MATCH (a)<-[:MENTIONS]-(d:Document)-[:MENTIONS]->(c) WHERE d.retracted IS NULL AND d.crowded IS NULL
  RETURN 'CO_OCCURS' AS predicate, d.id AS document, d.year AS year
}
RETURN a.name AS source, c.name AS target, year, predicate, count(*) AS documents ORDER BY year, predicate
