"""Open and closed discovery: resolve names, score candidates, and explain the best."""
