// Create or update $size concepts, from columns. Their vectors are left alone.
UNWIND range(0, $size - 1) AS i
MERGE (concept:Concept {id: $id[i]})
SET concept.name = $name[i], concept.symbol = $symbol[i], concept.synonyms = $synonyms[i],
  concept.types = $types[i], concept.species = $species[i], concept.aliases = $aliases[i],
  concept.count = $count[i], concept.years = $years[i], concept.totals = $totals[i],
  concept.tree = $tree[i], concept.generic = $generic[i], concept.batches = $batches[i]
REMOVE concept:$([label IN labels(concept) WHERE label IN $groups AND NOT label IN $labels[i]])
SET concept:$($labels[i])
