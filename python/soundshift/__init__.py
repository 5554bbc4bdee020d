"""Bayesian models of sound change. Each command is the function of the same name."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
