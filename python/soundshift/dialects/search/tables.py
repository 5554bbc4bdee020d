"""Smoothed count tables: the search's quick stand-in for a model's prior on sound changes."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from soundshift.arrays import Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import membership

BACK_OFF_WEIGHT = 6.0  # Tokens; between the 4 that suits mixtures and the baseline's 10.
POOLED_PSEUDOCOUNT = 0.5
LEAST_SHARED = 0.2  # Real data has over 0.9; lists drawn separately for each language, near 0.


class Tables:
    """Arrays of counts have the changes on their last axis.

    A *shift* is a source and an outcome in any context, such as t > k.
    """

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.etymon = dataset, dataset.word_etymon
        self.shift = dataset.changes.groupby(["source", "outcome"]).ngroup().to_numpy()
        self._by_shift = membership(self.shift, self.shift.max() + 1)
        self._by_context = membership(dataset.change_context, len(dataset.context_start))

    @cached_property
    def etyma_are_shared(self) -> bool:
        """Whether enough words have an etymon that another language has too."""
        attested = self._of_language @ membership(self.etymon, self.etymon.max() + 1).T > 0
        return bool((attested.sum(axis=0) > 1)[self.etymon].mean() >= LEAST_SHARED)

    @cached_property
    def _of_language(self) -> csr_array:
        return membership(self.dataset.word_language, len(self.dataset.languages))

    def by_language(self, weights: Floats | float = 1.0) -> Floats:
        """Each language's counts, with a weight for each word."""
        return ((self._of_language * weights).tocsr() @ self.dataset.counts).toarray()

    def log_phi(self, counts: Floats) -> Floats:
        """The table of each group, given the counts of all groups on the first axis."""
        return np.log(self.smoothed(counts, counts.sum(axis=0)))

    def pooled(self, counts: Floats) -> Floats:
        return self._normalised(counts + POOLED_PSEUDOCOUNT)

    def smoothed(self, counts: Floats, total: Floats) -> Floats:
        """A group's counts, backed off to the others' table tilted by its liking for each shift."""
        uses, pooled = self.in_context(counts), self.pooled(total - counts)
        liking = (self.per_shift(counts) + 1) / (self.per_shift(uses * pooled) + 1)
        usual = self._normalised(pooled * liking.take(self.shift, axis=-1))
        return (counts + BACK_OFF_WEIGHT * usual) / (uses + BACK_OFF_WEIGHT)

    def per_shift(self, counts: Floats) -> Floats:
        return _summed(self._by_shift, counts)

    def in_context(self, counts: Floats) -> Floats:
        """For each change, the total of its context."""
        return _summed(self._by_context, counts).take(self.dataset.change_context, axis=-1)

    def _normalised(self, weights: Floats) -> Floats:
        return weights / self.in_context(weights)


def _summed(groups: csr_array, values: Floats) -> Floats:
    return (groups @ values.reshape(-1, values.shape[-1]).T).T.reshape(*values.shape[:-1], -1)
