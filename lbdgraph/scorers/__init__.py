"""Fixed formulas over a snapshot: link metrics, path scores and topology."""
