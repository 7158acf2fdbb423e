"""Neural rankers. They are trained in torch, which is imported only then: it takes seconds."""
