// Some of what an abandoned import put into a graph that was empty. Returns how many.
CALL () {
  MATCH (:Concept)<-[r]-() RETURN r AS thing LIMIT 100000
  UNION ALL
  MATCH (n:Concept|Document) WHERE NOT EXISTS { (:Concept)<--() } RETURN n AS thing LIMIT 100000
}
WITH collect(thing) AS things
UNWIND things AS thing
DETACH DELETE thing
RETURN count(*) AS deleted
