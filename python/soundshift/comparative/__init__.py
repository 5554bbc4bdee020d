"""Cognate sets, correspondences, sound laws and trees: what both models need."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
