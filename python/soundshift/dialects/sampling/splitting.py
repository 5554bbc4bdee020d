"""The likelihood split in two: theta's with phi at its estimate, and phi's with theta at its own.

On real data a component can gain by learning a few etyma by heart, so the exact posterior has many
small modes within the search's large one, and chains take very long to agree. The split has no such
modes, and its cost hardly grows with the words. Fitted to one point, it has the exact slope there.
"""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, vstack
from scipy.special import logit

from soundshift.arrays import Floats, Ints
from soundshift.dialects.bags import Words, for_each_component
from soundshift.dialects.evaluation.baselines import membership
from soundshift.dialects.terms.guide import Guide, psi_guide

LEAST_COUNT = 0.01  # Of a change in a component. Lower counts are left out, for speed.
SURE = 0.98  # Tokens this sure of their component count as if it were known, for speed.
OFFSET_ROUNDS = 8
RATIO_EDGES = np.log([1.5, 3, 10, 100])  # of how much likelier a component makes a word


class Split:
    """Fitted to draws of theta and log phi, in the manner of expectation propagation.

    With all else fixed, a token's likelihood is phi + offset, where the offset stands for the other
    components. A change's tokens are merged into a power of one such factor, which over the draws
    gives the component as many of them as the exact likelihood does, and as surely.
    """

    def __init__(self, words: Words, theta: Floats, log_phi: Floats) -> None:
        self._words, self._theta = words, theta.mean(axis=0) + 1e-12
        each = map(words.responsibilities, theta + 1e-300, log_phi, strict=True)
        self._share = reduce(np.add, each) / len(theta)
        counts = words.per_change(self._share)
        chance = words.per_change(self._share**2) / (counts + 1e-30)
        doubtful = (chance < SURE) & (counts >= LEAST_COUNT)
        self._power = counts * (counts >= LEAST_COUNT) / np.where(doubtful, chance, 1)
        self._offset = np.zeros_like(counts)
        self._offset[doubtful] = _offsets(np.exp(log_phi[:, doubtful]) + 1e-30, chance[doubtful])

    def guide(self, log_phi: Floats) -> Guide:
        """A guess at phi's likelihood, near these draws."""
        factors = self._power, self._offset
        return psi_guide(self._words, factors, log_phi, *self.counts_and_doubt(log_phi))

    def counts_and_doubt(self, log_phi: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance of each change's count in each component."""
        chance = 1 / (1 + self._offset / (np.exp(log_phi) + 1e-30))
        return self._power * chance, self._power * chance * (1 - chance)

    def stan_data(self) -> dict[str, Any]:
        """See `split_log_lik`. Each mix is a sum of weights, so the last rows divide by totals."""
        data = {}
        for name, (mixes, powers, totals, group) in (
            ("theta", self._of_theta()),
            ("phi", self._of_phi()),
        ):
            in_all = np.bincount(group, powers, totals.shape[0])
            used = np.flatnonzero(in_all)
            data[f"{name}_mixes"] = vstack([mixes, totals[used]], format="csr")
            data[f"{name}_weights"] = np.append(powers, -in_all[used])
            data[f"{name}_rows"] = len(powers) + len(used)
        return data

    def _of_phi(self) -> tuple[csr_array, Floats, csr_array, Ints]:
        totals = for_each_component(self._words.context_sum, len(self._power))
        seen = np.flatnonzero(self._power)
        context = totals.T.tocsr().indices[seen]
        own = membership(seen, self._power.size).T
        mixes = own + diags_array(self._offset.ravel()[seen]) @ totals[context]
        return mixes, self._power.ravel()[seen], totals, context

    def _of_theta(self) -> tuple[csr_array, Floats, csr_array, Ints]:
        """A language's words are merged if they speak about as strongly for the same components."""
        pairs, (languages, K) = self._words.by_language.tocoo(), self._theta.shape
        ratio = self._share / self._theta[pairs.row]
        strength = np.digitize(np.log(ratio.max(axis=1)), RATIO_EDGES)
        kinds = pairs.row, ratio.argmax(axis=1), self._share.argmax(axis=1), strength
        kind, _ = pd.factorize(np.ravel_multi_index(kinds, (languages, K, K, len(RATIO_EDGES) + 1)))
        language = pairs.row[np.unique(kind, return_index=True)[1]]
        of_kind = membership(kind, len(language)) * pairs.data
        totals = for_each_component(csr_array(np.ones((1, K))), languages)
        mixes = totals[language]
        mixes.data = (of_kind @ ratio).ravel()
        return mixes, np.bincount(kind, pairs.data), totals, language


def _offsets(phi: Floats, chance: Floats) -> Floats:
    """Those for which phi / (phi + offset) has the mean `chance` over the draws of phi."""
    offset = phi.mean(axis=0) * (1 - chance) / chance
    for _ in range(OFFSET_ROUNDS):
        found = (phi / (phi + offset)).mean(axis=0).clip(1e-12, 1 - 1e-12)
        offset *= np.exp(logit(found) - logit(chance))
    return offset
