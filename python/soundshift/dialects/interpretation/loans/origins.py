"""Each word's probability of being a loan, by EM on how much each language borrows, and whence."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import rankdata

from soundshift.arrays import Floats, Ints
from soundshift.dialects.interpretation.loans.evidence import Evidence

# Languages do borrow, though a list in which noise hides the loans cannot show it.
_LEAST_BORROWED = 0.015
_ANCESTOR = 0.05  # As a lender, before any evidence, beside 1 for all the languages.
_FARTHER = 0.9
_NOTICED_OF_ANCESTOR, _LEAST_NOTICED = 0.7, 0.05
_PRIOR_LOANS, _PRIOR_WORDS = 10, 200  # What holds a language to its neighbours, and to all others.
_ROUNDS = 40
_TEMPERING = 0.78  # The slope of a logistic regression on eight simulated corpora, most noisy.


class Origins(NamedTuple):
    probability: Floats
    lender: Ints
    token: Ints  # that gives the lender away


def origins(evidence: Evidence, languages: pd.DataFrame) -> Origins:
    """Only loans that some sound gives away count."""
    fits = list(map(evidence.of_language, range(len(languages))))
    noticed = np.column_stack(
        [*(each.noticed for each in fits), [_NOTICED_OF_ANCESTOR] * len(fits)]
    )
    noticed = noticed.clip(_LEAST_NOTICED)
    prior = _normalised(_nearness(languages) * noticed)
    lent = [each.lent / row for each, row in zip(fits, noticed, strict=True)]
    sources = [each * row for each, row in zip(lent, prior, strict=True)]  # suspect × lender
    counts = np.tile([1.0, 1, 1, 0], (len(fits), 1))
    size = sum(len(each.words) for each in fits)
    found = Origins(np.zeros(size), *np.zeros((2, size), int))
    for _ in range(_ROUNDS):
        common = _normalised(counts.sum(axis=0) + 1)
        common[-1] = max(common[-1], _LEAST_BORROWED)
        rates = counts + _PRIOR_WORDS * common
        for k, each in enumerate(fits):
            accounts = np.column_stack([each.own + 1e-30, np.zeros(len(each.own))])
            accounts[each.suspects, -1] = sources[k].sum(axis=1)
            total = accounts @ rates[k]
            counts[k] = rates[k] * ((1 / total) @ accounts)
            found.probability[each.words] = accounts[:, -1] * rates[k, -1] / total
            loans = sources[k] * (rates[k, -1] / total[each.suspects, None])
            # Only other words vouch for a lender, or one odd word would make a far one likely.
            others = (loans.sum(axis=0) - loans).clip(0)
            sources[k] = lent[k] * _normalised(others + _PRIOR_LOANS * prior[k])
    for k, each in enumerate(fits):
        words = each.words[each.suspects]
        lender = sources[k].argmax(axis=1)
        found.lender[words], found.token[words] = lender, each.telling[range(len(lender)), lender]
    raw = found.probability.clip(0, 1 - 1e-9)
    return found._replace(probability=expit(_TEMPERING * logit(raw)))


def _nearness(languages: pd.DataFrame) -> Floats:
    """Borrower × lender: the nth nearest language lends in proportion to 0.9ⁿ / n."""
    latitude, longitude = np.radians(languages[["latitude", "longitude"]].to_numpy(float)).T
    across = np.outer(np.cos(latitude), np.cos(latitude)) * np.cos(longitude[:, None] - longitude)
    cosine = np.outer(np.sin(latitude), np.sin(latitude)) + across
    ranks = np.nan_to_num(rankdata(-cosine, axis=1, nan_policy="omit"), nan=len(cosine) / 2)
    others = (1 - np.eye(len(ranks))) * (_FARTHER**ranks / ranks).clip(1e-6)
    return np.column_stack([_normalised(others), np.full(len(ranks), _ANCESTOR)])


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True).clip(1e-30)
