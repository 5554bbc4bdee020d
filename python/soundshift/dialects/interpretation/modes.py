"""Starts end in different modes. One typical start defines the components; the rest check it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from soundshift.arrays import Bools, Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import SMALLEST_PROBABILITY, Draw, Posterior

LEAST_OVERLAP = 0.7


@dataclass(frozen=True, eq=False)
class Modes:
    dataset: Dataset
    posterior: Posterior

    @cached_property
    def means(self) -> list[Draw]:
        """The posterior mean of each start."""
        theta, phi = (
            v.mean(axis=1, dtype=float) for v in (self.posterior.theta, self.posterior.phi)
        )
        return [Draw(start, theta[start], phi[start]) for start in range(len(theta))]

    @cached_property
    def reference(self) -> Draw:
        """The mean of the start that is nearest to the average of all."""
        theta = np.array([mean.theta for mean in self.means])
        words = np.bincount(self.dataset.word_language, minlength=theta.shape[1])
        distance = ((theta - theta.mean(axis=0)) ** 2).sum(axis=2) @ words
        # Two starts are always equally near; rounding error must not choose between them.
        return self.means[np.isclose(distance, distance.min()).argmax()]

    @cached_property
    def word_probabilities(self) -> Floats:
        """P(component | word) in the reference start, by word and component."""
        return self.word_probabilities_in(self.reference)

    def word_probabilities_in(self, mean: Draw) -> Floats:
        return softmax(mean.log_joint(self.dataset), axis=1)

    @cached_property
    def overlap(self) -> Floats:
        """By start and component, the share of its words that it has in the reference start too."""
        reference = self.word_probabilities
        overlaps = []
        for mean in self.means:
            own = self.word_probabilities_in(mean)
            common = np.minimum(own, reference).sum(axis=0) + SMALLEST_PROBABILITY
            overlaps.append(common / ((own + reference).sum(axis=0) / 2 + SMALLEST_PROBABILITY))
        return np.array(overlaps)

    @property
    def found(self) -> Bools:
        """By start and component, whether that start found the reference's component."""
        return self.overlap >= LEAST_OVERLAP
