// Delete the documents in $id.
UNWIND $id AS id
MATCH (document:Document {id: id})
DETACH DELETE document
