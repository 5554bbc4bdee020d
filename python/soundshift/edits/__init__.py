"""The edit model of Bouchard-Côté et al. (2007): words, rules and trees."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
