"""Edit distances between languages."""

import numpy as np

from soundshift.arrays import Floats, Ints
from soundshift.edits.compiling import inner, kernel
from soundshift.edits.transducer import length

# More shared words than this would not change a distance.
ENOUGH_WORDS = 1000


@inner
def _edit_distance(first: Ints, second: Ints, row: Ints) -> int:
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
                    total += _edit_distance(words[a], words[b], row) / longer
                    shared += 1
            distances[a, b] = distances[b, a] = total / shared if shared else 1.0
    return distances
