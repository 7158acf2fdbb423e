// Open discovery
// What is two steps from the source and not linked to it, as of a year. The scores are those of
// `discover --scorer jaccard`: each path's weaker link, summed.
// metric is 'jaccard' or 'doc-count'. Both count documents; the command's Jaccard counts
// sentences instead where all of a graph's evidence has them.
WITH null AS source, null AS as_of, 'jaccard' AS metric, 20 AS top
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
CALL (a, as_of, metric) {
  CALL (a, as_of) {
    MATCH (a)-[r]-(y:Concept) WHERE NOT type(r) STARTS WITH 'NEG_'
    UNWIND CASE WHEN as_of IS NULL THEN r.documents
      ELSE r.documents[..size([year IN r.years WHERE year <= as_of])] END AS document
    RETURN y, document
    UNION
    MATCH (a)<-[:MENTIONS]-(d:Document)
    WHERE (as_of IS NULL OR d.year <= as_of) AND d.retracted IS NULL AND d.crowded IS NULL
    MATCH (d)-[:MENTIONS]->(y)
    RETURN y, d.id AS document
  }
  WITH y, toFloat(count(*)) AS both WHERE y <> a
  WITH y, both, [n IN [a, y] | CASE WHEN as_of IS NULL THEN n.count
    ELSE n.totals[size([year IN n.years WHERE year <= as_of]) - 1] END] AS each
  RETURN y, CASE metric WHEN 'jaccard' THEN both / (each[0] + each[1] - both) ELSE both END AS weight
}
WITH a, as_of, metric, top, collect(y) AS linked, collect([y, weight]) AS firsts
UNWIND firsts AS first
WITH a, as_of, metric, top, linked, first[0] AS b, first[1] AS first
CALL (b, as_of, metric) {
  CALL (b, as_of) {
    MATCH (b)-[r]-(y:Concept) WHERE NOT type(r) STARTS WITH 'NEG_'
    UNWIND CASE WHEN as_of IS NULL THEN r.documents
      ELSE r.documents[..size([year IN r.years WHERE year <= as_of])] END AS document
    RETURN y, document
    UNION
    MATCH (b)<-[:MENTIONS]-(d:Document)
    WHERE (as_of IS NULL OR d.year <= as_of) AND d.retracted IS NULL AND d.crowded IS NULL
    MATCH (d)-[:MENTIONS]->(y)
    RETURN y, d.id AS document
  }
  WITH y, toFloat(count(*)) AS both WHERE y <> b
  WITH y, both, [n IN [b, y] | CASE WHEN as_of IS NULL THEN n.count
    ELSE n.totals[size([year IN n.years WHERE year <= as_of]) - 1] END] AS each
  RETURN y, CASE metric WHEN 'jaccard' THEN both / (each[0] + each[1] - both) ELSE both END AS weight
}
WITH a, top, linked, y AS c, count(*) AS paths,
  sum(CASE WHEN first < weight THEN first ELSE weight END) AS score
WHERE c <> a AND NOT c IN linked
WITH top, {id: c.id, name: c.name, score: score, paths: paths} AS row
ORDER BY round(score, 10) DESC, c.id
WITH top, collect(row)[..top] AS best
UNWIND best AS row
RETURN row.id AS id, row.name AS name, row.score AS score, row.paths AS paths
