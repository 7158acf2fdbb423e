// Create or update $size documents, from columns.
UNWIND range(0, $size - 1) AS i
MERGE (document:Document {id: $id[i]})
SET document.year = $year[i], document.title = $title[i], document.sentences = $sentences[i],
  document.publication_types = $publication_types[i],
  document.retracted = $retracted[i], document.crowded = $crowded[i]
