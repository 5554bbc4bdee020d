"""A reader for each format, onto one table of words."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
