// Store $rows as the hypotheses called $name, unless there are such. No fact points at them, so
// they never count as evidence. Returns how many were stored.
WITH EXISTS { (:Hypothesis {name: $name}) } AS taken
UNWIND CASE WHEN taken THEN [] ELSE $rows END AS row
MATCH (source:Concept {id: row.source}), (target:Concept {id: row.target})
CREATE (source)<-[:FROM]-(h:Hypothesis {name: $name, saved: datetime()})-[:TO]->(target)
SET h += row.properties
WITH h, row
CALL (h, row) {
  UNWIND row.through AS id
  MATCH (b:Concept {id: id})
  CREATE (h)-[:THROUGH]->(b)
}
RETURN count(h) AS saved
