"""Edit distances between words, and between languages."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.compiling import inner, kernel
from soundshift.edits.transducer import length

# More shared words than this would not change a distance.
ENOUGH_WORDS = 1000


@inner
def edit_distance(first: Ints, second: Ints, row: Ints) -> int:
    m = length(second)
    for j in range(m):
        row[j] = j
    for i in range(1, length(first)):
        diagonal, row[0] = row[0], i
        for j in range(1, m):
            cost = min(diagonal + (first[i - 1] != second[j - 1]), row[j] + 1, row[j - 1] + 1)
            diagonal, row[j] = row[j], cost
    return row[m - 1]


@kernel
def expected_distances(words: Ints, starts: Ints, probability: Floats) -> Floats:
    """Each word's expected edit distance to its own group, `words[starts[k]:starts[k + 1]]`."""
    risk, row = np.zeros(len(words)), np.empty(words.shape[1], np.int64)
    for group in range(len(starts) - 1):
        for a in range(starts[group], starts[group + 1]):
            for b in range(starts[group], a):
                distance = edit_distance(words[a], words[b], row)
                risk[a] += probability[b] * distance
                risk[b] += probability[a] * distance
    return risk


@kernel
def language_distances(forms: Ints) -> Floats:
    """The mean normalised edit distance between cognates, or 1 for languages that share none."""
    languages = forms.shape[1]
    distances, row = np.zeros((languages, languages)), np.empty(forms.shape[2], np.int64)
    for a in range(languages):
        for b in range(a):
            total, shared = 0.0, 0
            for words in forms:
                if words[a, 0] and words[b, 0] and shared < ENOUGH_WORDS:
                    longer = max(length(words[a]), length(words[b])) - 1
                    total += edit_distance(words[a], words[b], row) / longer
                    shared += 1
            distances[a, b] = distances[b, a] = total / shared if shared else 1.0
    return distances
