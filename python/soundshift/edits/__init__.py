"""The stochastic edit model on a tree."""
