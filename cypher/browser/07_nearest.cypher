// The nearest concepts by LINE
// From the vector index, which `lbdgraph build line` makes. Its search is approximate.
WITH null AS source, 20 AS top
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
CALL db.index.vector.queryNodes('lbdgraph_line', 5 * top, a.line) YIELD node, score
WITH top, node, score WHERE node <> a
WITH top, collect({id: node.id, name: node.name, score: 2 * score - 1})[..top] AS best
UNWIND best AS row
RETURN row.id AS id, row.name AS name, row.score AS score
