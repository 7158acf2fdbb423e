// The evidence for some statements. Takes $rows: each is a subject's id, a predicate, an object's
// id, and positions in the relationship's lists. Returns the document and sentence at each.
UNWIND range(0, size($rows) - 1) AS row
MATCH (a:Concept {id: $rows[row][0]}), (b:Concept {id: $rows[row][2]})
CALL (a, b, row) {
  MATCH (a)-[r]->(b) WHERE type(r) = $rows[row][1]
  RETURN r.documents AS documents, r.years AS years, r.sentences AS sentences
}
RETURN row, COLLECT {
  UNWIND $rows[row][3] AS i
  OPTIONAL MATCH (d:Document {id: documents[i]})
  RETURN [documents[i], years[i], d.title, nullIf(sentences[i], '')]
} AS evidence
