"""A rough fit by EM from a random point: it chooses the mode that a start will explore."""

import numpy as np
from scipy.sparse import csr_array

from soundshift.arrays import Floats
from soundshift.dialects.bags import Words

CANDIDATES = 4
TRIAL_ROUNDS = 40
FINAL_ROUNDS = 80
BACK_OFF_WEIGHT = 4.0
SHARE_PSEUDOCOUNT = 0.1

Estimate = tuple[Floats, Floats]  # theta and log phi


def rough_fit(words: Words, types: csr_array, components: int, seed: int) -> Estimate:
    """The best of a few tries. `types` says, for each change, which source and outcome it has."""
    random = np.random.default_rng(seed)
    pooled = words.bags.T @ words.by_language.sum(axis=0) + 0.5
    pooled /= words.context_totals(pooled)

    def improved(theta: Floats, log_phi: Floats, rounds: int) -> Estimate:
        for _ in range(rounds):
            share = words.responsibilities(theta, log_phi)
            theta = words.per_language(share) + SHARE_PSEUDOCOUNT
            theta /= theta.sum(axis=1, keepdims=True)
            counts = words.per_change(share)
            rate = (counts @ types + 1) / (words.context_totals(counts) * pooled @ types + 1)
            usual = pooled * (rate @ types.T)
            phi = counts + BACK_OFF_WEIGHT * usual / words.context_totals(usual)
            log_phi = np.log(phi / words.context_totals(phi))
        return theta, log_phi

    alike = np.tile(np.log(pooled), (components, 1))
    thetas = random.dirichlet(np.ones(components), size=(CANDIDATES, words.by_language.shape[0]))
    tries = [improved(theta, alike, TRIAL_ROUNDS) for theta in thetas]
    theta, log_phi = improved(*max(tries, key=lambda tried: words.log_lik(*tried)), FINAL_ROUNDS)
    largest_first = np.argsort(-theta.sum(axis=0))
    return theta[:, largest_first], log_phi[largest_first]
