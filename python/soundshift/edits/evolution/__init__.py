"""Words evolving down a tree: the model, its sampler, and its training by Monte Carlo EM."""
