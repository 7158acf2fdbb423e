"""Predication-based Semantic Indexing (Cohen et al. 2012): spaces, encoding, cues, retrieval."""
