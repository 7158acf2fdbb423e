"""The evidence as arrays, and the graph as of a year."""
