"""Edit distances between languages."""

from itertools import combinations

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from soundshift.arrays import Floats, Ints

ENOUGH_WORDS = 1000  # More shared words than this would not change a distance.


def as_text(words: Ints) -> np.ndarray:
    """Words padded with zeros, each as a string with a letter for a sound, as RapidFuzz likes."""
    return np.ascontiguousarray(words, np.uint32).view(f"U{words.shape[-1]}")[..., 0].astype(object)


def language_distances(forms: Ints) -> Floats:
    """The mean normalised edit distance between cognates, or 1 for languages that share none."""
    words, attested = as_text(forms).T, forms[:, :, 0].T > 0
    distances = 1 - np.eye(len(words))
    for a, b in combinations(range(len(words)), 2):
        if len(shared := np.flatnonzero(attested[a] & attested[b])[:ENOUGH_WORDS]):
            pairs = words[a, shared].tolist(), words[b, shared].tolist()
            each = cpdist(*pairs, scorer=Levenshtein.normalized_distance, dtype=np.float64)
            distances[a, b] = distances[b, a] = each.mean()
    return distances
