// Store $vectors as the $property of the concepts in $ids. A null removes it.
UNWIND range(0, size($ids) - 1) AS i
MATCH (concept:Concept {id: $ids[i]})
SET concept[$property] = $vectors[i]
