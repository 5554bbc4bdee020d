"""The admixture models of Cathcart (2019) and their successors."""

from soundshift.loading import attach

__getattr__, __dir__, __all__ = attach(__name__, __file__)
