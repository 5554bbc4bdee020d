"""Groups found in a random half of the etyma, and tested on the other half.

A half varies about as much as a bootstrap sample does (Felsenstein 1985), but it repeats no
etymon, so noise does not look like agreement, and it leaves fresh words for a test.
"""

from collections.abc import Iterator

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.dialects.search.merging import Merge, merges
from soundshift.dialects.search.tables import Tables

RESAMPLINGS = 50
LEAST_JACCARD = 0.75  # At which Hennig (2007) counts a cluster as recovered.
LEAST_Z = 2.33  # One-sided, at 1%.
SCREENING_HALVES = 8
SURE_LEAD = 1.45  # Five finds in a row, where seven in ten are needed.
TOP_SPLITS = 3


class Half:
    def __init__(self, tables: Tables, chosen: Bools) -> None:
        self._tables, self._counts = tables, tables.by_language(chosen.astype(float))
        self.merges = merges(tables, self._counts)
        self._test = tables.dataset.counts[np.flatnonzero(~chosen)]
        self._language = tables.dataset.word_language[~chosen]
        self._stratum = tables.etymon[~chosen] * tables.etyma_are_shared

    def contrast(self, merge: Merge) -> float:
        """How well this half's two tables tell the two groups' other words apart, as a z score.

        The null deals each etymon's words among its languages at random. So languages do not
        differ merely by having different etyma, or through the way that etyma were reconstructed.
        """
        sides = np.array([merge.first, merge.second]) @ self._counts
        first, second = np.log(self._tables.smoothed(sides, self._counts.sum(axis=0)))
        among = (merge.first | merge.second)[self._language]
        score, stratum = (self._test @ (first - second))[among], self._stratum[among]
        inside = merge.first[self._language[among]]
        words = np.bincount(stratum)[stratum]
        share = np.bincount(stratum, inside)[stratum] / words
        score -= np.bincount(stratum, score)[stratum] / words
        variance = score**2 @ (share * (1 - share) * words / np.maximum(words - 1, 1))
        return float(score[inside].sum() / np.sqrt(variance + 1e-9))

    def finds(self, members: Bools) -> bool:
        """Whether nearly these languages form a group that stands apart from its nearest."""
        sides = np.array([merge[:2] for merge in self.merges])
        # A language with few words lands anywhere, which says little against a group.
        weights = np.sqrt(self._counts.sum(axis=1) + 1)
        jaccard = ((sides & members) @ weights) / ((sides | members) @ weights)
        alike = np.flatnonzero(jaccard.max(axis=1) >= LEAST_JACCARD)
        return any(self.contrast(self.merges[at]) >= LEAST_Z for at in alike[::-1])


def halves(tables: Tables, count: int) -> Iterator[Half]:
    """Always the same halves, so that two users get one answer."""
    random, etymon = np.random.default_rng(0), tables.etymon
    for _ in range(count // 2):
        chosen = (random.permutation(etymon.max() + 1) % 2 == 0)[etymon]
        yield from (Half(tables, side) for side in (chosen, ~chosen))


def languages_differ(tables: Tables) -> bool:
    """Whether one of the deepest splits holds, on average, in words that did not suggest it."""
    best = [
        max(map(half.contrast, half.merges[-TOP_SPLITS:]), default=0)
        for half in halves(tables, SCREENING_HALVES)
    ]
    return bool(np.mean(best) >= LEAST_Z)


def has_support(tables: Tables, members: Bools, least: float) -> bool:
    """Whether the group's support reaches `least`. It stops as soon as that is nearly sure."""
    lead = 0.0
    for half in halves(tables, RESAMPLINGS):
        lead += half.finds(members) - least
        if not -SURE_LEAD * 2 < lead < SURE_LEAD:
            break
    return lead >= 0


def support(tables: Tables, groups: Bools) -> Floats:
    """For each row of `groups`, a mask of languages, the share of halves that find it."""
    splits = groups.any(axis=1) & ~groups.all(axis=1)
    result = groups.all(axis=1).astype(float)
    if splits.any():
        found = [
            [half.finds(members) for members in groups[splits]]
            for half in halves(tables, RESAMPLINGS)
        ]
        result[splits] = np.mean(found, axis=0)
    return result
