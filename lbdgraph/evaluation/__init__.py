"""How well a scorer would have foreseen the links that came later."""
