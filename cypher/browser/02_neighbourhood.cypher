// Draw a concept's neighbourhood
// Its best supported links. Name the source by id, name or symbol; null picks an example.
WITH null AS source, null AS as_of, 25 AS top
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
MATCH path = (a)-[r]-(b:Concept) WHERE r.count > 0 AND (as_of IS NULL OR r.year <= as_of)
WITH top, path ORDER BY r.count DESC, b.id
WITH top, collect(path)[..top] AS best
UNWIND best AS path
RETURN path
