"""Groups found in a random half of the etyma, and tested on the other half.

A half varies about as much as a bootstrap sample does (Felsenstein 1985), but it repeats no
etymon, so noise does not look like agreement, and it leaves fresh words for a test.
"""

from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats
from soundshift.dialects.search.merging import Merge, merges
from soundshift.dialects.search.tables import Tables
from soundshift.processes import in_parallel

RESAMPLINGS = 50
LEAST_JACCARD = 0.75  # At which Hennig (2007) counts a cluster as recovered.
LEAST_Z = 2.33  # One-sided, at 1%.
SCREENING_HALVES = 8
SURE_LEAD = 1.45  # Five finds in a row, where seven in ten are needed.
TOP_SPLITS = 3


class Support(NamedTuple):
    of_groups: Floats
    of_members: Floats  # group, language


class Half:
    def __init__(self, tables: Tables, chosen: Bools) -> None:
        self._tables, self._counts = tables, tables.by_language(chosen.astype(float))
        self.merges = merges(tables, self._counts)
        self._sides = np.array([merge[:2] for merge in self.merges])  # merge, side, language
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
        alike = np.flatnonzero(self._jaccard(members).max(axis=1) >= LEAST_JACCARD)
        return any(self.contrast(self.merges[at]) >= LEAST_Z for at in alike[::-1])

    def likest(self, members: Bools) -> Bools:
        """The languages of this half's group that is most like `members`."""
        return self._sides[divmod(self._jaccard(members).argmax(), 2)]

    def _jaccard(self, members: Bools) -> Floats:
        # A language with few words lands anywhere, which says little against a group.
        weights = np.sqrt(self._counts.sum(axis=1) + 1)
        return ((self._sides & members) @ weights) / ((self._sides | members) @ weights)


def halves(tables: Tables, count: int) -> list[Bools]:
    """Masks of words. They are always the same, so that two users get one answer."""
    random, etymon = np.random.default_rng(0), tables.etymon
    chosen = [(random.permutation(etymon.max() + 1) % 2 == 0)[etymon] for _ in range(count // 2)]
    return [side for each in chosen for side in (each, ~each)]


def languages_differ(tables: Tables) -> bool:
    """Whether one of the deepest splits holds, on average, in words that did not suggest it."""

    def best_contrast(chosen: Bools) -> float:
        half = Half(tables, chosen)
        return max(map(half.contrast, half.merges[-TOP_SPLITS:]), default=0)

    return bool(np.mean(in_parallel(best_contrast, halves(tables, SCREENING_HALVES))) >= LEAST_Z)


def has_support(tables: Tables, members: Bools, least: float) -> bool:
    """Whether the group's support reaches `least`. It stops as soon as that is nearly sure."""
    lead = 0.0
    for chosen in halves(tables, RESAMPLINGS):
        lead += Half(tables, chosen).finds(members) - least
        if not -SURE_LEAD * 2 < lead < SURE_LEAD:
            break
    return lead >= 0


def support(tables: Tables, groups: Bools) -> Support:
    """For each row of `groups`, a mask of languages: the share of halves that find it, and the
    share that have each language in their likest group."""
    splits = groups.any(axis=1) & ~groups.all(axis=1)
    result = Support(groups.all(axis=1).astype(float), groups.astype(float))

    def verdicts(chosen: Bools) -> tuple[list[bool], list[Bools]]:
        half = Half(tables, chosen)
        return [*map(half.finds, groups[splits])], [*map(half.likest, groups[splits])]

    if splits.any():
        found, inside = zip(*in_parallel(verdicts, halves(tables, RESAMPLINGS)), strict=True)
        result.of_groups[splits] = np.mean(found, axis=0)
        result.of_members[splits] = np.mean(inside, axis=0)
    return result
