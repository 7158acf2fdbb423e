// Store $vectors as the $property of the concepts in $ids, at 32 bits a number.
UNWIND range(0, size($ids) - 1) AS i
MATCH (concept:Concept {id: $ids[i]})
CALL db.create.setNodeVectorProperty(concept, $property, $vectors[i])
