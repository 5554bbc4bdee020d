"""Checks, figures and the HTML page, from saved results."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
