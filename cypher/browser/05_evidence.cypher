// The evidence for a link
// Every document that states it, denies it or mentions both ends, oldest first.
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
  RETURN startNode(r).name + ' ' + type(r) + ' ' + endNode(r).name AS statement,
    r.documents[i] AS document, r.years[i] AS year, nullIf(r.sentences[i], '') AS sentence
  UNION ALL
  MATCH (a)<-[one:MENTIONS]-(d:Document)-[other:MENTIONS]->(c)
  WHERE d.retracted IS NULL AND d.crowded IS NULL
  RETURN 'mentioned together' AS statement, d.id AS document, d.year AS year,
    head([i IN one.sentences WHERE i IN other.sentences | d.sentences[i]]) AS sentence
}
RETURN statement, document, year, sentence, CASE WHEN document STARTS WITH 'PMID:'
  THEN 'https://pubmed.ncbi.nlm.nih.gov/' + substring(document, 5) + '/' END AS pubmed
ORDER BY year, document
