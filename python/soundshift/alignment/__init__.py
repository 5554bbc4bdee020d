"""Alignment of etyma with their reflexes."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
