// The $property of each concept in $ids, in order, or null where it has none.
UNWIND $ids AS id
OPTIONAL MATCH (concept:Concept {id: id})
RETURN concept[$property] AS vector
