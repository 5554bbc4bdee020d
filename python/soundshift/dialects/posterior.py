"""Draws from a fitted admixture model, and what they say about words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from soundshift.arrays import Floats
from soundshift.dialects.dataset import Dataset

SMALLEST_PROBABILITY = 1e-37  # Draws are stored in single precision.


@dataclass(frozen=True, eq=False)
class Posterior:
    """Every array's first two axes are start and draw. Components are matched across starts."""

    theta: Floats  # start, draw, language, component
    phi: Floats  # start, draw, component, change
    scales: Mapping[str, Floats] = field(default_factory=dict)  # each: start, draw
    relevance: Mapping[str, Floats] = field(default_factory=dict)  # by dimension: start, draw
    sampler: Mapping[str, Floats] = field(default_factory=dict)  # HMC's own: start, draw

    @cached_property
    def mean(self) -> Draw:
        return Draw(0, *(x.mean(axis=(0, 1), dtype=float) for x in (self.theta, self.phi)))

    def thinned(self, most: int) -> Iterator[Draw]:
        """Up to `most` draws, spread evenly over the starts."""
        starts, draws = self.theta.shape[:2]
        chosen = np.unique(np.linspace(0, starts * draws - 1, most).round().astype(int))
        for at in zip(*np.divmod(chosen, draws), strict=True):
            yield Draw(int(at[0]), self.theta[at].astype(float), self.phi[at].astype(float))


@dataclass(frozen=True, eq=False)
class Draw:
    start: int
    theta: Floats  # language, component
    phi: Floats  # component, change

    def log_joint(self, dataset: Dataset) -> Floats:
        """log P(a word's component, its outcomes), by word and component (equation 4)."""
        return _log(self.theta)[dataset.word_language] + dataset.counts @ _log(self.phi).T


def log_predictive(posterior: Posterior, dataset: Dataset, most_draws: int = 400) -> Floats:
    """The log posterior predictive probability of each word's outcomes."""
    total, draws = np.full(len(dataset.words), -np.inf), 0
    for draw in posterior.thinned(most_draws):
        total = np.logaddexp(total, logsumexp(draw.log_joint(dataset), axis=1))
        draws += 1
    return total - np.log(draws)


def _log(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, SMALLEST_PROBABILITY))
