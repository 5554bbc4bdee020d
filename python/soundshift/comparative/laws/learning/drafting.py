"""From one change to the best law that holds it: its condition, and the changes that go with it."""

from collections.abc import Hashable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Ints
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.cascade import Cascade, Draft, Shift
from soundshift.comparative.laws.learning.conditions import ConditionSearch, Sites
from soundshift.comparative.laws.learning.proposals import ANY_CONSONANT_LOST, Proposals
from soundshift.comparative.laws.learning.sounds import GAP_COST

_LAW_PRICE, _SOUND_PRICE, _DISTANCE_PRICE = 1.0, 2.0, 2.0
_MEMBER_SHARE = 0.6  # Of its own price, for a change that joins its kin in a law.
_MOST_KIN = 12
_OWN = 1.3  # A change must be the rule in its own right, and not live off its kin.
LEAST_ETYMA = 2  # A change in one word alone is that word's history, and no law.


class Candidate(NamedTuple):
    """`worth` is what the law gains, less its price. It goes after the law in slot `after`."""

    worth: float
    draft: Draft
    after: int


class Drafter:
    least_share = 0.55  # Of the places that meet its condition, in which a law must hold.
    plain = False
    sites_worth_deriving, words_sampled = 100.0, 250
    thrift = 1.8  # What the prices of conditions are multiplied by.
    gain_that_doubles_prices = 400
    # Nats by which a condition must stand out, and more if all cases of the change lie outside it.
    margins = (1.0, 6.0)

    def __init__(self, cascade: Cascade, proposals: Proposals) -> None:
        self._cascade, self._proposals, self._sounds = cascade, proposals, cascade.sounds

    def price(self, draft: Draft, gain: float) -> float:
        tests = self._weight(gain) * self._sounds.price(draft.tests)
        first, *others = sorted(map(self._shift_price, draft.shifts))
        return _LAW_PRICE + first + _MEMBER_SHARE * sum(others) + tests

    def judged(self, draft: Draft, position: int) -> Candidate:
        words, gains = self._cascade.trial(draft, position)
        gain = float(gains.sum())
        if len(set(self._cascade.etyma[words[gains > 0][:50]].tolist())) < LEAST_ETYMA:
            gain = 0
        return Candidate(gain - self.price(draft, gain), draft, int(self._cascade.order[position]))

    def best(
        self, seed: Draft, position: int, mendable: Sequence[int], with_kin: bool = True
    ) -> Candidate | None:
        """The best law at this position that grows from `seed`, which may mend these words."""
        words = np.asarray(mendable, np.int64)
        sites = {shift: self._sites(shift, position, words) for shift in seed.shifts}
        search = self._search([*sites.values()])
        if not (search.sites.gains > 0).any():
            return None
        tests = search.best(seed.tests)
        drafts = [(Draft(seed.shifts, tests), search)]
        seen: list[list[Shift]] = []
        if with_kin and search.score(tests) > 0:
            for family in self._proposals.common_families(seed.shifts):
                kin = self._proposals.members(family)[:_MOST_KIN]
                if family == ANY_CONSONANT_LOST or kin not in seen:
                    seen.append(kin)
                    drafts += self._with_kin(family, drafts[0][0], sites, position, words)
        scored = [
            (search.score(draft.tests) - self.price(draft._replace(tests=()), 0), draft)
            for draft, search in drafts
            if search.is_convincing(draft.tests, self.least_share, self.margins)
        ]
        if not scored or max(scored)[0] <= 0:
            return None
        return self.judged(max(scored)[1], position)

    def _with_kin(
        self, family: Hashable, seed: Draft, known: dict[Shift, Sites], position: int, words: Ints
    ) -> list[tuple[Draft, ConditionSearch]]:
        """Choose the members for the condition and the condition for the members, in turn."""
        members, tests = seed
        sites, sources = (
            {shift: known[shift] for shift in members},
            {source for source, _ in members},
        )
        for shift in self._proposals.members(family)[:_MOST_KIN]:
            if shift[0] not in sources and len(sites) < kernels.MOST_CHANGES:
                sources.add(shift[0])
                if shift not in known:
                    known[shift] = self._sites(shift, position, words)
                sites[shift] = known[shift]
        if len(sites) == 1:
            return []
        everyone, found = self._search([*sites.values()]), []
        owner = np.repeat(np.arange(len(sites)), [len(each.gains) for each in sites.values()])
        prices = _MEMBER_SHARE * np.array([self._shift_price(shift) for shift in sites])
        for _ in range(3):
            inside = everyone.sites.gains * everyone.passes(tests)
            totals = np.bincount(owner, np.minimum(inside, _OWN * inside), len(sites))
            chosen = tuple(compress(sites, totals > prices))
            if chosen == members or not chosen:
                break
            members, search = chosen, self._search([sites[shift] for shift in chosen])
            tests = search.best(tests)
            found.append((Draft(tuple(sorted(members)), tests), search))
        if family == ANY_CONSONANT_LOST:
            return [each for each in found[-1:] if self._spares_no_consonant(each[0], position)]
        return found

    def _spares_no_consonant(self, draft: Draft, position: int) -> bool:
        """Consonants with nothing else in common make a class only if hardly any is left out."""
        others = np.flatnonzero(self._sounds.kinds & kernels.IS_CONSONANT).tolist()
        lost = len(self._cascade.trial(draft, position)[0])
        spared = 0
        for code in others:
            if ((code,), ()) not in draft.shifts and spared * 10 <= lost:
                spared += len(
                    self._cascade.trial(Draft((((code,), ()),), draft.tests), position)[0]
                )
        return len(draft.shifts) > 2 and spared * 10 <= lost

    def _search(self, parts: list[Sites]) -> ConditionSearch:
        sites = Sites(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
        return ConditionSearch(
            sites, self._sounds, self._weight(float(sites.gains.clip(0).sum())), self.plain
        )

    def _sites(self, shift: Shift, position: int, words: Ints) -> Sites:
        """Of a common change, a sample. Words that show no sign of it are taken to lose by it."""
        cascade, evidence = self._cascade, self._proposals.evidence.get(shift, [])
        suspects = np.zeros(len(cascade.words), bool)
        suspects[words] = suspects[evidence] = True
        stride = cascade.count(shift[0], position, suspects) // self.words_sampled + 1
        around = cascade.sites(shift[0], position, stride)
        word, at = around[:, kernels.PLACES :].T.astype(np.int64, order="C")
        gains = cascade.gains(word, cascade.distances[word] + self._harm(shift))
        some = np.flatnonzero(suspects[word] | (len(around) <= self.sites_worth_deriving))
        found = cascade.site_gains(shift, position, word[some], at[some])
        if not shift[0]:
            # A missing sound helps a little near its place too, but only until it is in its place.
            most = np.zeros(len(suspects))
            np.maximum.at(most, word[some], found)
            found = np.where((found > 0) & (found < most[word[some]]), gains[some], found)
        gains[some] = found
        return Sites(around, stride * gains)

    def _harm(self, shift: Shift) -> int:
        """About how far a word is set back if it undergoes a change that it should not."""
        source, outcome = shift
        return int(self._sounds.costs[outcome[0] if outcome else 0, source[0] if source else 0])

    def _shift_price(self, shift: Shift) -> float:
        source, outcome = shift
        costs = self._sounds.costs
        nearest = min((costs[a, b] for a in source for b in outcome), default=GAP_COST)
        sounds = max(len(source), 1) + max(len(outcome), 1)
        return _SOUND_PRICE * sounds + _DISTANCE_PRICE * int(nearest) / GAP_COST

    def _weight(self, gain: float) -> float:
        return self.thrift * (1 + max(gain, 0) / self.gain_that_doubles_prices)
