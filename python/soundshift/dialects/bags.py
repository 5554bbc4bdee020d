"""Words compressed for the likelihood: those with the same changes are computed once."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, kron

from soundshift.arrays import Floats, Ints
from soundshift.cmdstan.data import Positions
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import membership


@dataclass(frozen=True, eq=False)
class Words:
    bags: csr_array  # bag by change: how often the bag holds the change
    by_language: csr_array  # language by bag: how many of its words are that bag
    context: Ints  # of each change

    @classmethod
    def of(cls, dataset: Dataset) -> Words:
        languages = len(dataset.languages)
        return cls.packed(dataset.counts, dataset.word_language, languages, dataset.change_context)

    @classmethod
    def packed(cls, counts: csr_array, language: Ints, languages: int, context: Ints) -> Words:
        """From each word's counts of changes, and its language."""
        counts.sum_duplicates()
        packed = np.column_stack([counts.indices, counts.data]).astype(np.int32).tobytes()
        edges = (counts.indptr * 8).tolist()
        keys = [packed[first:last] for first, last in pairwise(edges)]
        bag, _ = pd.factorize(np.array(keys, dtype=object))
        _, example = np.unique(bag, return_index=True)
        # Bags of one length stand together, so that the processor predicts each loop's end.
        order = np.lexsort(
            (counts.indices[counts.indptr[example]], np.diff(counts.indptr)[example])
        )
        bag, example = np.argsort(order)[bag], example[order]
        shape = (languages, len(example))
        by_language = csr_array((np.ones(len(bag)), (language, bag)), shape=shape)
        return cls(counts[example], by_language, context)

    @cached_property
    def context_sum(self) -> csr_array:
        return membership(self.context, self.context[-1] + 1)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Floats, csr_array, csr_array]:
        """The distinct (language, bag) pairs, and their counts by language and by change."""
        pairs = self.by_language.tocoo()
        languages = membership(pairs.row, pairs.shape[0]) * pairs.data
        changes = self.bags[pairs.col].T * pairs.data
        return pairs.row, pairs.col, pairs.data, languages.tocsr(), changes.tocsr()

    def responsibilities(self, theta: Floats, log_phi: Floats) -> Floats:
        """P(component | word) for each distinct (language, bag) pair."""
        joint, _ = self._scaled_joint(theta, log_phi)
        return joint / (joint @ np.ones(len(log_phi)))[:, None]

    def log_lik(self, theta: Floats, log_phi: Floats) -> float:
        joint, log_scale = self._scaled_joint(theta, log_phi)
        _, bag, count, *_ = self._pairs
        return float(count @ (np.log(joint.sum(axis=1)) + log_scale[bag]))

    def _scaled_joint(self, theta: Floats, log_phi: Floats) -> tuple[Floats, Floats]:
        language, bag, *_ = self._pairs
        log_bag = self.bags @ log_phi.T
        log_scale = reduce(np.maximum, log_bag.T)  # far faster than max() over a short axis
        scaled = np.exp(log_bag - log_scale[:, None])
        return scaled.take(bag, axis=0) * theta.take(language, axis=0), log_scale

    def per_language(self, values: Floats) -> Floats:
        """Sum values of pairs over each language's words: language by component."""
        return self._pairs[3] @ values

    def per_change(self, values: Floats) -> Floats:
        """Sum values of pairs over each change's tokens: component by change."""
        return (self._pairs[4] @ values).T

    def context_totals(self, values: Floats) -> Floats:
        return (values @ self.context_sum.T)[..., self.context]

    def stan_data(self, components: int, with_words: bool) -> dict[str, Any]:
        shown = slice(None if with_words else 0)
        contexts = self.context_sum.shape[0]
        context = np.add.outer(np.arange(components) * contexts, self.context).ravel()
        return {
            "K": components,
            "L": self.by_language.shape[0],
            "S": len(self.context),
            "R": contexts,
            "B": self.bags[shown].shape[0],
            "bags": self.bags[shown],
            "words": self.by_language[:, shown],
            "longest": self.bags.sum(axis=1).max(),
            "context": Positions(context),
            "context_sum": for_each_component(self.context_sum, components),
        }


def for_each_component(matrix: csr_array, components: int) -> csr_array:
    """The matrix that applies `matrix` to each component's stretch of a vector."""
    return csr_array(kron(eye_array(components), matrix, format="csr"))
