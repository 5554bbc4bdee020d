"""What speaks for and against two synonyms being cognate, and which languages are related."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit, logsumexp

from soundshift.alignment.pairwise import PAIRS_TO_LEARN_FROM, batches, learn
from soundshift.alignment.scores import GAP_CODE, phonetic_scores
from soundshift.arrays import Floats, Ints
from soundshift.comparative.cognates.synonyms import Synonyms, members_of
from soundshift.phonology.inventory import Inventory
from soundshift.progress import step

# The log odds of cognacy. A logistic regression, from `benchmarks/cognates.py`.
WEIGHTS = {
    "base": -0.05,
    "likeness": 0.45,
    "regularity": 0.43,
    "early gaps": -0.2,
    "shorter word": -1.45,
    "better rival": -1.29,
    "same language": -3.64,
    "cognates in the languages": 0.96,
    "cognates in the concept": 0.35,
    "look-alikes in the languages": -0.98,
}

_LIKELY = 2.0  # So many standard deviations above chance, a pair is evidence of correspondences.
_FADING = 0.75  # Each sound counts for this much of the one before: endings are often affixes.
_PRIOR_COLUMNS = 0.5
_CLEAR_RIVAL = 3.0
_PRIOR_PAIRS, _LEAST_SHARE = 20, 0.03  # What holds a share to the whole list's, and off 0 and 1.
# In related languages some such share of the pairs is cognate, with p-values from Beta(shape, 1).
_COGNATE_SHARES, _SHAPE = (0.1, 0.2, 0.4, 0.8), 0.3
_LEAST_P = 0.002  # The far tail of chance is known too poorly for one pair to link two languages.
_FALSE_LINKS = 0.05  # The nominal chance that unrelated languages are linked anywhere in a list.
_ENOUGH_PAIRS = 30  # Fewer cannot reach that standard, and are held to a lower one.


def weigh(pairs: Synonyms, inventory: Inventory) -> tuple[dict[str, Floats], Ints]:
    """Each pair's evidence, by the names in WEIGHTS, and each language's family."""
    with step("Comparing words"):
        scores = _learned_scores(pairs, inventory)
        z, p = pairs.likeness(scores)
    regularity, early_gaps = np.zeros((2, len(z)), np.float32)
    alike, unlike = expit(2 * (z - _LIKELY)), expit(-3 * z)
    with step("Finding regular correspondences", len(z)) as progress:
        for at in filter(len, members_of(pairs.language[pairs.first])):
            regularity[at], early_gaps[at] = _correspondences(pairs.subset(at), alike[at], scores)
            progress.advance(len(at))
    shorter = np.minimum(pairs.lengths[pairs.first], pairs.lengths[pairs.second])
    evidence = {
        "base": np.ones_like(z),
        "likeness": z,
        "regularity": regularity,
        "early gaps": early_gaps,
        "shorter word": np.log(shorter, dtype=np.float32),
        "better rival": _lead_of_rival(pairs, z),
        "same language": pairs.language[pairs.first] == pairs.language[pairs.second],
        # Half of the chance pairs lie below chance's mean, and few cognates do.
        "cognates in the languages": _log_odds_among(pairs.language_pair, 1 - 2 * unlike),
        "cognates in the concept": _log_odds_among(pairs.concept[pairs.first], 1 - 2 * unlike),
        # Where cognates tend to be obvious, a faint likeness is worth less.
        "look-alikes in the languages": _log_odds_among(pairs.language_pair, alike),
    }
    return evidence, _families(pairs, p)


def _learned_scores(pairs: Synonyms, inventory: Inventory) -> Floats:
    """One table for the whole list, from the pairs that phonetics alone finds alike."""
    prior = phonetic_scores(inventory)
    sample = pairs.subset(slice(None, None, len(pairs.first) // (3 * PAIRS_TO_LEARN_FROM) + 1))
    likely = sample.subset(np.flatnonzero(sample.likeness(prior).z > _LIKELY))
    return learn(pairs.words, likely.first, likely.second, prior, directed=False)


def _correspondences(pairs: Synonyms, weights: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """How regular each pair's matches are between its two languages, and its gaps near the start.

    Regularity is PMI in the other concepts' likely cognates, so no pair vouches for itself.
    """
    found = []
    for batch in batches(pairs.words, pairs.first, pairs.second):
        rows = np.array(batch.aligned(scores))
        column, at = np.nonzero((rows != GAP_CODE).any(axis=0))
        positions = ((rows != GAP_CODE).cumsum(axis=1) - 1).clip(0)
        found.append(np.vstack([batch.at[at], rows[:, column, at], positions[:, column, at]]))
    pair, above, below, *position = np.hstack(found)
    weight, concept = weights[pair], pairs.concept[pairs.first[pair]]
    language = pairs.language[pairs.second[pair]].astype(np.int64)

    def elsewhere(first: Ints | int, second: Ints | int) -> Floats:
        cell = (language * len(scores) + first + 1) * len(scores) + second + 1
        here = cell * len(pairs.words) + concept
        everywhere, own = (pd.factorize(key)[0] for key in (cell, here))
        return np.bincount(everywhere, weight)[everywhere] - np.bincount(own, weight)[own]

    by_chance = elsewhere(above, 0) * elsewhere(0, below) / elsewhere(0, 0).clip(1)
    seen = elsewhere(above, below) + _PRIOR_COLUMNS * np.exp(scores[above, below])
    pmi = np.log(seen.clip(1e-6) / (by_chance + _PRIOR_COLUMNS))
    gap = (above == GAP_CODE) | (below == GAP_CODE)
    regularity = pmi * ~gap * _FADING ** np.mean(position, axis=0)
    return np.bincount(pair, regularity), np.bincount(pair, gap * _FADING ** np.min(position, 0))


def _log_odds_among(group: Ints, values: Floats) -> Floats:
    """Of the mean value of the other pairs in each pair's group."""
    totals = np.bincount(group, values) + _PRIOR_PAIRS * values.mean()
    sizes = np.bincount(group) + _PRIOR_PAIRS - 1
    means = (totals.astype(np.float32)[group] - values) / sizes.astype(np.float32)[group]
    return logit(means.clip(_LEAST_SHARE, 1 - _LEAST_SHARE))


def _lead_of_rival(pairs: Synonyms, z: Floats) -> Floats:
    """How much better one of the words matches a synonym of the other, in the same language."""
    sides = (pairs.first, pairs.language[pairs.second]), (pairs.second, pairs.language[pairs.first])
    keys = [word.astype(np.int64) * pairs.languages + language for word, language in sides]
    cells = pd.factorize(np.concatenate(keys))[0]
    best = np.full(cells.max() + 1, -np.inf, np.float32)
    np.maximum.at(best, cells, np.tile(z, 2))
    return np.minimum(best[cells].reshape(2, -1).max(axis=0) - z, _CLEAR_RIVAL)


def _families(pairs: Synonyms, p: Floats) -> Ints:
    """Languages linked by more look-alikes than chance explains, directly or through others."""
    size, ratio = pairs.languages, _SHAPE * p.clip(_LEAST_P) ** (_SHAPE - 1)
    fits = [np.log1p(share * (ratio - 1)) for share in _COGNATE_SHARES]
    totals = [np.bincount(pairs.language_pair, fit, size**2) for fit in fits]
    log_bayes_factor = logsumexp(totals, axis=0, b=1 / len(totals))
    # By Markov's inequality, chance gives a Bayes factor over t with a probability under 1 / t.
    needed = np.log(size * (size - 1) / 2 / _FALSE_LINKS)
    needed *= min(np.bincount(pairs.language_pair).max() / _ENOUGH_PAIRS, 1)
    return connected_components((log_bayes_factor > needed).reshape(size, size), directed=False)[1]
