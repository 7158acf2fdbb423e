"""Analogy without noise: predicate paths counted exactly, and weighed by what the cues teach."""
