// Building the index once at the end is faster than updating it, and its width may change.
DROP INDEX lbdgraph_line IF EXISTS
