// Nearest concepts by LINE, for db.index.vector.queryNodes. Takes $dimensions.
CREATE VECTOR INDEX lbdgraph_line IF NOT EXISTS FOR (concept:Concept) ON concept.line
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine',
  `vector.quantization.enabled`: false
}}
