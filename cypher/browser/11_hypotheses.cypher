// Saved hypotheses
// Draws what `discover --save NAME` stored. null is all of them.
WITH null AS name
MATCH path = (h:Hypothesis)-->(:Concept) WHERE h.name = coalesce(name, h.name)
RETURN path ORDER BY h.name, h.rank LIMIT 200
