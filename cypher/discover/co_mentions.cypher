// What some documents say of two concepts that they both mention. Takes $rows: each is two
// concept ids and a list of document ids. Returns each document with a sentence that has both.
UNWIND range(0, size($rows) - 1) AS pair
MATCH (a:Concept {id: $rows[pair][0]}), (b:Concept {id: $rows[pair][1]})
RETURN pair, COLLECT {
  UNWIND $rows[pair][2] AS id
  MATCH (d:Document {id: id})
  CALL (d, a) { MATCH (d)-[m:MENTIONS]->(a) RETURN m.sentences AS first }
  CALL (d, b) { MATCH (d)-[m:MENTIONS]->(b) RETURN m.sentences AS second }
  RETURN [d.id, d.year, d.title, head([i IN first WHERE i IN second | d.sentences[i]])]
} AS evidence
