// Closed discovery
// The intermediates of two concepts as of a year, each by its weaker link. The scores are those
// of `discover SOURCE TARGET --scorer jaccard`.
// metric is 'jaccard' or 'doc-count'. Both count documents; the command's Jaccard counts
// sentences instead where all of a graph's evidence has them.
WITH null AS source, null AS target, null AS as_of, 'jaccard' AS metric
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
  MATCH (a)--(b:Concept) WITH a, b ORDER BY b.count DESC, b.id LIMIT 3
  MATCH (b)--(c:Concept) WHERE c <> a WITH a, c ORDER BY c.count DESC, c.id LIMIT 50
  WITH c WHERE NOT EXISTS { (a)--(c) } RETURN c LIMIT 1
}
UNWIND [a, c] AS x
CALL (x, as_of, metric) {
  CALL (x, as_of) {
    MATCH (x)-[r]-(y:Concept) WHERE NOT type(r) STARTS WITH 'NEG_'
    UNWIND CASE WHEN as_of IS NULL THEN r.documents
      ELSE r.documents[..size([year IN r.years WHERE year <= as_of])] END AS document
    RETURN y, document
    UNION
    MATCH (x)<-[:MENTIONS]-(d:Document)
    WHERE (as_of IS NULL OR d.year <= as_of) AND d.retracted IS NULL AND d.crowded IS NULL
    MATCH (d)-[:MENTIONS]->(y)
    RETURN y, d.id AS document
  }
  WITH y, toFloat(count(*)) AS both WHERE y <> x
  WITH y, both, [n IN [x, y] | CASE WHEN as_of IS NULL THEN n.count
    ELSE n.totals[size([year IN n.years WHERE year <= as_of]) - 1] END] AS each
  RETURN y, CASE metric WHEN 'jaccard' THEN both / (each[0] + each[1] - both) ELSE both END AS weight
}
WITH y AS b, min(weight) AS score, count(*) AS ends WHERE ends = 2
RETURN b.id AS id, b.name AS name, score ORDER BY round(score, 10) DESC, id
