"""The quartet distance between a tree and a reference classification."""

from itertools import combinations

import numpy as np


def quartet_distance(tree, reference):
    """The share of the reference's resolved quartets that the tree lacks. Chance is 2/3.

    A quartet that the tree leaves unresolved counts as lacking.
    """
    languages = sorted(set(tree.names) & set(reference.leaves))
    ours, theirs = _pairings(tree, languages), _pairings(reference, languages)
    return float((ours != theirs)[theirs >= 0].mean())


def _pairings(tree, languages):
    """For each quartet, which of its three pairings the tree has, or -1 (the four-point rule)."""
    inside = np.array(
        [[n in clade for n in languages] for clade in tree.clades(languages).values()]
    )
    apart = (inside[:, :, None] != inside[:, None]).sum(axis=0)
    a, b, c, d = np.array([*combinations(range(len(languages)), 4)]).T
    sums = np.array(
        [apart[a, b] + apart[c, d], apart[a, c] + apart[b, d], apart[a, d] + apart[b, c]]
    )
    return np.where(sums.min(axis=0) < sums.max(axis=0), sums.argmin(axis=0), -1)
