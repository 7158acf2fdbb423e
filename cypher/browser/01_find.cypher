// Find a concept
// Those with the text in an id, name or synonym, the most cited first.
WITH '' AS text, 25 AS top
MATCH (c:Concept)
WHERE any(word IN [c.id, c.name, c.symbol] + coalesce(c.synonyms, [])
  WHERE toLower(word) CONTAINS toLower(text))
WITH top, c ORDER BY c.count DESC, c.id
WITH top, collect(c)[..top] AS best
UNWIND best AS c
RETURN c.id AS id, c.name AS name, c.types AS types, c.count AS documents
