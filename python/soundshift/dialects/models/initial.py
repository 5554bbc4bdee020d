"""A rough fit by EM from a random point: it chooses the mode that a start will explore."""

import numpy as np
from scipy.sparse import csr_array

from soundshift.arrays import Floats
from soundshift.dialects.models.words import Words

ROUNDS = 100
BACK_OFF_WEIGHT = 3.0
SHARE_PSEUDOCOUNT = 0.05


def rough_fit(words: Words, types: csr_array, components: int, seed: int) -> tuple[Floats, Floats]:
    """Theta and log phi. `types` says, for each change, which source and outcome it has."""
    random = np.random.default_rng(seed)
    pooled = words.bags.T @ words.by_language.sum(axis=0) + 0.5
    pooled /= words.context_totals(pooled)
    theta = random.dirichlet(np.ones(components), size=words.by_language.shape[0])
    log_phi = np.tile(np.log(pooled), (components, 1))
    for _ in range(ROUNDS):
        share = words.responsibilities(theta, log_phi)
        theta = words.per_language(share) + SHARE_PSEUDOCOUNT
        theta /= theta.sum(axis=1, keepdims=True)
        counts = words.per_change(share)
        rate = (counts @ types + 1) / (words.context_totals(counts) * pooled @ types + 1)
        usual = pooled * (rate @ types.T)
        phi = counts + BACK_OFF_WEIGHT * usual / words.context_totals(usual)
        log_phi = np.log(phi / words.context_totals(phi))
    largest_first = np.argsort(-theta.sum(axis=0))
    return theta[:, largest_first], log_phi[largest_first]
