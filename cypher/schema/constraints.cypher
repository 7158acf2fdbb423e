// One node for each id. Run one statement at a time.
CREATE CONSTRAINT lbdgraph_concept IF NOT EXISTS FOR (n:Concept) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT lbdgraph_document IF NOT EXISTS FOR (n:Document) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT lbdgraph_batch IF NOT EXISTS FOR (n:Batch) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT lbdgraph_model IF NOT EXISTS FOR (n:Model) REQUIRE n.kind IS UNIQUE;
CREATE CONSTRAINT lbdgraph_store IF NOT EXISTS FOR (n:Store) REQUIRE n.name IS UNIQUE;
