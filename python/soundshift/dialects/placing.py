"""Places languages that a fit has not seen among its components, which stay as they are."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp, softmax

from soundshift import progress
from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.posterior import Draw, Posterior

DRAWS = 400
EM_ROUNDS = 50
SWEEPS_PER_DRAW = 3


@dataclass(frozen=True, eq=False)
class Placement:
    theta: Floats  # draw, language, component
    word_probabilities: Floats  # word, component
    log_lik: Floats  # by word, given the other words of its language


def place(posterior: Posterior, dataset: Dataset, seed: int) -> Placement:
    """Gibbs sampling of shares and word labels, under a Dirichlet(1/K) prior on the shares."""
    sampler = _Sampler(dataset, posterior.theta.shape[-1], np.random.default_rng(seed))
    thetas, theta = [], None
    probabilities = np.zeros((len(dataset.words), sampler.components))
    total = np.full(len(dataset.words), -np.inf)
    with progress.step("Placing new languages", DRAWS) as step:
        for draw in posterior.thinned(DRAWS):
            log_lik = sampler.log_lik(draw)
            theta, label = sampler.sweep(softmax(log_lik, axis=1), theta)
            log_joint = log_lik + np.log(sampler.shares_without_own(label))
            total = np.logaddexp(total, logsumexp(log_joint, axis=1))
            thetas.append(theta)
            probabilities += softmax(log_joint, axis=1)
            step.advance()
    return Placement(np.array(thetas), probabilities / len(thetas), total - np.log(len(thetas)))


class _Sampler:
    def __init__(self, dataset: Dataset, components: int, random: np.random.Generator) -> None:
        self.components = components
        self._dataset, self._language, self._random = dataset, dataset.word_language, random
        self._by_language = membership(self._language, len(dataset.languages))
        self._flat = np.ones((len(dataset.languages), components))
        self._prior = 1 / components

    def log_lik(self, draw: Draw) -> Floats:
        return replace(draw, theta=self._flat).log_joint(self._dataset)

    def sweep(self, likelihood: Floats, theta: Floats | None) -> tuple[Floats, Ints]:
        """The next shares and labels. With no shares to go on from, EM finds a start."""
        if theta is None:
            theta = self._flat
            for _ in range(EM_ROUNDS):
                theta = self._by_language @ _normalised(likelihood * theta[self._language])
                theta += self._prior
        for _ in range(SWEEPS_PER_DRAW):
            cumulative = (likelihood * theta[self._language]).cumsum(axis=1)
            chance = self._random.random((len(cumulative), 1)) * cumulative[:, -1:]
            label = (cumulative < chance).sum(axis=1)
            counts = self._by_language @ np.eye(self.components)[label]
            theta = _normalised(self._random.gamma(counts + self._prior))
        return theta, label

    def shares_without_own(self, label: Ints) -> Floats:
        """For each word, the expected shares of its language given the other words' labels."""
        own = np.eye(self.components)[label]
        return _normalised((self._by_language @ own)[self._language] - own + self._prior)


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=1, keepdims=True)
