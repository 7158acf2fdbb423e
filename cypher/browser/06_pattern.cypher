// Follow a pattern of predicates
// Draws: something -first-> intermediate -second-> source. Try 'INHIBITS' and 'CAUSES' to look
// for treatments; null takes any predicate.
WITH null AS source, null AS first, null AS second, 25 AS top
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
MATCH (b:Concept)-[two]->(a)
WHERE two.count > 0 AND type(two) = coalesce(second, type(two)) AND NOT type(two) STARTS WITH 'NEG_'
MATCH path = (c:Concept)-[one]->(b)-[two]->(a)
WHERE one.count > 0 AND type(one) = coalesce(first, type(one)) AND NOT type(one) STARTS WITH 'NEG_'
  AND c <> a AND c <> b AND b <> a
WITH top, path ORDER BY one.count * two.count DESC, c.id
WITH top, collect(path)[..top] AS best
UNWIND best AS path
RETURN path
