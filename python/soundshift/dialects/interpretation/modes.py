"""Starts end in different modes. One typical start defines the components; the rest check it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from soundshift.arrays import Bools, Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.posterior import SMALLEST_PROBABILITY, Draw, Posterior

LEAST_OVERLAP = 0.7
LANGUAGES_NAMED = 5
LEAST_SHARE_NAMED = 0.1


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

    def recurrence(self) -> pd.DataFrame:
        starts, components = self.overlap.shape
        others = pd.DataFrame(self.overlap).drop(index=self.reference.start)
        found_in = self.found.sum(axis=0)
        return pd.DataFrame(
            {
                "component": np.arange(components) + 1,
                "share": self.word_probabilities.mean(axis=0),
                "starts": starts,
                "found_in": found_in,
                "recurs": found_in > max(starts / 2, 1),
                "overlap": others.mean(),
                "lowest_overlap": others.min(),
                "reference_start": self.reference.start + 1,
                "languages": [self._main_languages(shares) for shares in self.reference.theta.T],
            }
        ).round(4)

    def _main_languages(self, shares: Floats) -> str:
        names = self.dataset.languages["name"].to_numpy()
        largest = np.argsort(-shares, kind="stable")[:LANGUAGES_NAMED]
        return "; ".join(
            f"{names[at]} {shares[at]:.0%}" for at in largest if shares[at] >= LEAST_SHARE_NAMED
        )


def component_columns(probabilities: Floats) -> dict[str, Floats | Ints]:
    """Table columns for each word's likeliest component and its probability of every one."""
    rounded = probabilities.round(4)
    return {
        "component": probabilities.argmax(axis=1) + 1,
        "probability": rounded.max(axis=1),
        **{f"component_{at}": column for at, column in enumerate(rounded.T, start=1)},
    }
