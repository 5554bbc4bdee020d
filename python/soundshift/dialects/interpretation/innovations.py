"""The changes that a group's members share and most other languages lack.

Only these argue for common descent: a sound that was kept says nothing about it.
"""

from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import xlogy

from soundshift.arrays import Bools, Floats
from soundshift.dialects.dataset import Dataset
from soundshift.dialects.evaluation.baselines import membership
from soundshift.phonology.features import is_tone, is_vowel
from soundshift.phonology.notation import rule
from soundshift.phonology.segments import BOUNDARY

LEAST_EVIDENCE = 10.0  # Nats. About 1 in 100,000 by chance, among some thousands of candidates.
LEAST_TOKENS = 4
LEAST_MEMBERS = 0.75
MOST_OTHERS = 0.5
CONDITION_COST = 4.0  # Nats that each side of a condition must add, so the simplest rule wins.
RULE = ["left", "source", "right", "outcome"]
COLUMNS = ["rule", "members", "attested", "rate", "rate_elsewhere", "tokens", "score", "also_in"]


class Innovations:
    """Each change under each way to state its condition, with every language's counts."""

    def __init__(self, observed: Dataset) -> None:
        self._names, changes = observed.languages["name"].to_numpy(), observed.changes
        of_language = membership(observed.word_language, len(self._names))
        counts = (of_language @ observed.counts).T.tocsr()
        rules = []
        shown: list[Floats] = []
        chances: list[Floats] = []
        for left, right in product(_statements(changes["left"]), _statements(changes["right"])):
            stated = changes.assign(left=left, right=right)
            context, own = (stated.groupby(parts).ngroup().to_numpy() for parts in (RULE[:3], RULE))
            first = np.unique(own, return_index=True)[1]
            first = first[np.bincount(own, changes["count"]) >= LEAST_TOKENS]
            first = first[(changes["source"] != changes["outcome"]).to_numpy()[first]]
            rules.append(stated[RULE].iloc[first])
            for totals, group in ((shown, own), (chances, context)):
                totals.append((membership(group, len(group))[group[first]] @ counts).toarray())
        self._rules = pd.concat(rules, ignore_index=True)
        self._shown, self._chances = np.vstack(shown), np.vstack(chances)  # rule, language

    @cached_property
    def _has(self) -> Bools:
        return self._shown > self._chances / 2

    def of(self, members: Bools) -> pd.DataFrame:
        """A group's innovations, the best attested first, each in its best statement."""
        table = self._contrasts(members)
        having, attested = self._has[:, ~members], self._chances[:, ~members] > 0
        table = table[
            (table["members"] >= np.maximum(LEAST_MEMBERS * table["attested"], members.sum() / 2))
            & (having.sum(axis=1) <= MOST_OTHERS * attested.sum(axis=1))
            & (table["rate"] > table["rate_elsewhere"])
            & (table["score"] >= LEAST_EVIDENCE)
        ]
        table = _best_statements(table)
        others = self._names[~members]
        return table.assign(also_in=["; ".join(others[row]) for row in having[table.index]])[
            COLUMNS
        ]

    def strongest(self, members: Bools, sources: pd.Series) -> pd.DataFrame:
        """The change of these sources whose presence or absence most sets the members apart."""
        table = self._contrasts(members)
        return _best_statements(table[table["source"].isin(sources)].nlargest(1, "plain_score"))

    def _contrasts(self, members: Bools) -> pd.DataFrame:
        inside, outside = (
            (self._shown @ side, self._chances @ side) for side in (members, ~members)
        )
        score = _fit(*inside) + _fit(*outside) - _fit(*np.add(inside, outside))
        conditions = (self._rules[["left", "right"]] != "").sum(axis=1)
        return self._rules.assign(
            members=self._has[:, members].sum(axis=1),
            attested=(self._chances[:, members] > 0).sum(axis=1),
            rate=inside[0] / np.maximum(inside[1], 1),
            rate_elsewhere=outside[0] / np.maximum(outside[1], 1),
            tokens=inside[0].astype(int),
            score=score,
            plain_score=score - CONDITION_COST * conditions,
        )


def _best_statements(table: pd.DataFrame) -> pd.DataFrame:
    ranked = table.sort_values("plain_score", ascending=False, kind="stable")
    best = ranked.drop_duplicates(["source", "outcome"])
    best = best.sort_values("score", ascending=False, kind="stable")
    return best.assign(rule=[rule(*parts) for parts in best[RULE].to_numpy()])


def _statements(neighbours: pd.Series) -> list[pd.Series | str]:
    """A neighbouring sound left unsaid, as its kind, and as itself."""
    kinds = {
        sound: "V" if is_vowel(sound) else "C"
        for sound in neighbours.unique()
        if sound not in ("", BOUNDARY) and not is_tone(sound)
    }
    return ["", neighbours.map(kinds).fillna(neighbours), neighbours]


def _fit(shown: Floats, chances: Floats) -> Floats:
    """The binomial log likelihood at its maximum."""
    return xlogy(shown, shown) + xlogy(chances - shown, chances - shown) - xlogy(chances, chances)
