"""Draws from a fitted admixture model, and what they say about words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import logsumexp

from soundshift.arrays import Floats
from soundshift.dialects.dataset import SMALLEST_PROBABILITY, Dataset
from soundshift.dialects.terms.effects import Effects


@dataclass(frozen=True, eq=False)
class Posterior:
    """Every array's first two axes are start and draw. All starts sample one mode."""

    theta: Floats  # start, draw, language, component
    phi: Floats  # start, draw, component, change
    scales: Mapping[str, Floats] = field(default_factory=dict)  # each: start, draw
    relevance: Mapping[str, Floats] = field(default_factory=dict)  # by dimension: start, draw
    sampler: Mapping[str, Floats] = field(default_factory=dict)  # HMC's own: start, draw
    effects: Effects | None = None  # of the full model, the same in every draw

    def log_probability(self, dataset: Dataset, most_draws: int = 400) -> Floats:
        """The log posterior predictive probability of each word's outcomes."""
        total, draws = np.full(len(dataset.words), -np.inf), 0
        for draw in self.thinned(most_draws):
            total, draws = np.logaddexp(total, draw.log_probability(dataset)), draws + 1
        return total - np.log(draws)

    @cached_property
    def mean(self) -> Draw:
        theta, phi = (x.mean(axis=(0, 1), dtype=float) for x in (self.theta, self.phi))
        return Draw(0, theta, phi, self.effects)

    def thinned(self, most: int) -> Iterator[Draw]:
        """Up to `most` draws, spread evenly over the starts."""
        starts, draws = self.theta.shape[:2]
        chosen = np.unique(np.linspace(0, starts * draws - 1, most).round().astype(int))
        for at in zip(*np.divmod(chosen, draws), strict=True):
            yield Draw(
                int(at[0]), self.theta[at].astype(float), self.phi[at].astype(float), self.effects
            )

    def sliced(self, draws: slice) -> Posterior:
        return self._combined(self, lambda own, _: own[:, draws])

    def followed_by(self, later: Posterior) -> Posterior:
        return self._combined(later, lambda *both: np.concatenate(both, axis=1))

    def _combined(self, other: Posterior, how: Callable[[Floats, Floats], Floats]) -> Posterior:
        named: dict[str, Any] = {
            group: {
                name: how(x, getattr(other, group)[name])
                for name, x in getattr(self, group).items()
            }
            for group in ("scales", "relevance", "sampler")
        }
        theta, phi = how(self.theta, other.theta), how(self.phi, other.phi)
        return replace(self, theta=theta, phi=phi, **named)


@dataclass(frozen=True, eq=False)
class Draw:
    start: int
    theta: Floats  # language, component
    phi: Floats  # component, change
    effects: Effects | None = None

    def log_joint(self, dataset: Dataset) -> Floats:
        """log P(a word's component, its outcomes), by word and component (equation 4)."""
        joint = _log(self.theta)[dataset.word_language] + dataset.counts @ _log(self.phi).T
        if self.effects:
            joint += dataset.word_tokens @ np.log(self.effects.factors(dataset, self.phi))
        return joint

    def token_probabilities(self, dataset: Dataset) -> Floats:
        """The probability of each token's outcome, by token and component."""
        plain = self.phi.T[dataset.tokens["change_id"].to_numpy() - 1]
        return plain * self.effects.factors(dataset, self.phi) if self.effects else plain

    def log_probability(self, dataset: Dataset) -> Floats:
        return logsumexp(self.log_joint(dataset), axis=1)


def _log(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, SMALLEST_PROBABILITY))
