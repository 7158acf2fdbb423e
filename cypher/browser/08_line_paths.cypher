// Open discovery by LINE
// Expand two steps, then score each candidate by its cosine to the source, as
// `discover --scorer line` does. It needs `lbdgraph build line`.
WITH null AS source, 20 AS top
CALL (source) {
  MATCH (a:Concept)
  WHERE source IS NULL OR toLower(source) IN [toLower(a.id), toLower(a.name), toLower(a.symbol)]
  RETURN a ORDER BY CASE WHEN source IS NULL THEN abs(a.count - 10) ELSE -a.count END, a.id LIMIT 1
}
MATCH (a)-[r]-(b:Concept) WHERE b <> a AND r.count > 0 AND NOT type(r) STARTS WITH 'NEG_'
WITH a, top, collect(DISTINCT b) AS linked
UNWIND linked AS b
MATCH (b)-[r]-(c:Concept) WHERE r.count > 0 AND NOT type(r) STARTS WITH 'NEG_'
WITH a, top, linked, c, collect(DISTINCT b) AS through WHERE c <> a AND NOT c IN linked
WITH top, c, through, 2 * vector.similarity.cosine(a.line, c.line) - 1 AS score
ORDER BY score DESC, c.id
WITH top, collect([c, score, through[..3]])[..top] AS best
UNWIND best AS row
RETURN row[0].id AS id, row[0].name AS name, row[1] AS score, [b IN row[2] | b.name] AS through
