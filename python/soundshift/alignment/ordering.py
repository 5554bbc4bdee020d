"""The order of a deletion and an insertion that stand side by side, which no score decides."""

import numpy as np

from soundshift.alignment.scores import GAP_CODE
from soundshift.arrays import Ints
from soundshift.phonology.inventory import Inventory

_SONORITY = (
    ("vowel",),
    ("glide",),
    ("approximant", "trill", "tap", "rhotic"),
    ("nasal",),
    ("consonant",),
)
_VOWEL = len(_SONORITY)


def sonority(inventory: Inventory) -> Ints:
    """By segment, from 5 for vowels to 1 for obstruents; 0 for the rest, and for the gap, last."""
    ranks = np.select([inventory.having(*names) for names in _SONORITY], range(_VOWEL, 0, -1))
    return np.append(ranks, 0).astype(np.int8)


def in_syllable_order(above: Ints, below: Ints, ranks: Ints) -> tuple[Ints, Ints]:
    """Swap unmatched neighbours so that sonority rises in an onset, and falls elsewhere."""
    matched = (above != GAP_CODE) & (below != GAP_CODE)
    deleted = above != GAP_CODE
    rank = np.maximum(ranks[above], ranks[below])
    in_onset = ~np.logical_or.accumulate(matched, axis=0)
    before_vowel = np.zeros(above.shape[1], bool)
    for column in reversed(range(len(above))):
        before_vowel = np.where(matched[column], rank[column] == _VOWEL, before_vowel)
        in_onset[column] |= before_vowel
    movable = ~matched & (rank > 0)
    for column in range(len(above) - 1):
        two = slice(column, column + 2)
        first, second = rank[two]
        swap = movable[two].all(axis=0) & (deleted[column] != deleted[column + 1])
        swap &= np.where(in_onset[column], first > second, first < second)
        for rows in (above, below, deleted, rank):
            rows[two, swap] = rows[two, swap][::-1]
    return above, below
