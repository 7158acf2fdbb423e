"""LINE embeddings (Tang et al. 2015): sampling and training."""
