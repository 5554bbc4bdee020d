"""Count tables that a model must beat on held-out words.

`train` and `test` share their changes and languages, as `Dataset.with_words` leaves them.
"""

import numpy as np
from scipy.sparse import csr_array

from soundshift.arrays import Floats, Ints
from soundshift.dialects.dataset import Dataset

POOLED_PSEUDOCOUNT = 0.5
RATE_PSEUDOCOUNT = 1.0
BACK_OFF_WEIGHT = 10.0


def pooled_log_lik(train: Dataset, test: Dataset) -> Floats:
    """Each test word's log probability under one count table for all languages."""
    return test.counts @ np.log(_pooled_table(train))


def strong_log_lik(train: Dataset, test: Dataset) -> Floats:
    """Each test word's log probability under its own language's counts.

    The counts back off to the pooled table, scaled by how much more often than expected the
    language shows the same source and outcome in any context.
    """
    pooled = _pooled_table(train)
    observed = (membership(train.word_language, len(train.languages)) @ train.counts).toarray()
    expected = train.context_totals(observed) * pooled

    shift = train.changes.groupby(["source", "outcome"]).ngroup().to_numpy()
    by_shift = membership(shift, shift.max() + 1).T
    rate = (observed @ by_shift + RATE_PSEUDOCOUNT) / (expected @ by_shift + RATE_PSEUDOCOUNT)
    back_off = _normalised(pooled * rate[:, shift], train)
    table = _normalised(observed + BACK_OFF_WEIGHT * back_off, train)

    seen = test.counts.tocoo()
    terms = seen.data * np.log(table[test.word_language[seen.row], seen.col])
    return membership(seen.row, len(test.words)) @ terms


def membership(group: Ints, groups: int) -> csr_array:
    """A matrix of groups by items. Multiplying by it adds up the rows of each group."""
    members = (np.ones(len(group)), (group, np.arange(len(group))))
    return csr_array(members, shape=(groups, len(group)))


def _pooled_table(train: Dataset) -> Floats:
    return _normalised(train.counts.sum(axis=0) + POOLED_PSEUDOCOUNT, train)


def _normalised(weights: Floats, dataset: Dataset) -> Floats:
    return weights / dataset.context_totals(weights)
