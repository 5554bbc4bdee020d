"""Second thoughts: each law restated, moved, merged or dropped in the light of the later ones."""

import heapq
from collections.abc import Iterable

import numpy as np

from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.cascade import Cascade, Draft
from soundshift.comparative.laws.learning.drafting import Candidate, Drafter
from soundshift.comparative.laws.learning.proposals import ANY_CONSONANT_LOST, Proposals

_MOST_PARTNERS = 2
_SETTLED_FOR = 1.4  # A law that stood a revision is left alone until the list has grown so.


class Reviser:
    def __init__(self, cascade: Cascade, proposals: Proposals, drafter: Drafter) -> None:
        self._cascade, self._proposals, self._drafter = cascade, proposals, drafter
        self._kept_apart: set[tuple[Draft, Draft]] = set()
        self._settled: dict[Draft, float] = {}

    def revise_all(self) -> None:
        """Take out each law, and put back its best statement at its best position, if any pays."""
        cascade = self._cascade
        self._proposals.renew()
        for slot in cascade.slots():
            if len(cascade) < self._settled.get(cascade.drafts[slot], 0):
                continue
            words = np.flatnonzero(cascade.touched[slot]).tolist()
            draft, position = cascade.remove(slot)
            position = cascade.best_position(draft, position)
            elsewhere = [position, 0, len(cascade)]
            best = self._restated(self._drafter.judged(draft, position), draft, elsewhere, words)
            if best.worth > 0:
                self._put_back(best, slot, moving=best.draft != draft)
                self._settled[draft] = (best.draft == draft) * _SETTLED_FOR * len(cascade)

    def unsettle(self) -> None:
        self._settled.clear()

    def merge_all(self) -> None:
        """Try to do without each law, by letting a like one do its work too."""
        cascade = self._cascade
        size = {slot: int(cascade.touched[slot].sum()) for slot in cascade.slots()}
        ranked = sorted(size, key=size.__getitem__)
        for at, slot in enumerate(ranked):
            others = (other for other in ranked[at + 1 :] if other in cascade.drafts)
            partners = [(self._kinship(slot, other), size[other], other) for other in others]
            for kinship, _, other in heapq.nlargest(_MOST_PARTNERS, partners):
                pair = cascade.drafts[slot], cascade.drafts[other]
                if not kinship or (pair not in self._kept_apart and self._merge(slot, other)):
                    break
                self._kept_apart.add(pair)

    def cut_down(self, most: int) -> None:
        """Drop the laws that would be missed least."""
        cascade = self._cascade
        queue = [(-np.inf, slot) for slot in sorted(cascade.slots())]
        while len(cascade) > most:
            self._settled.clear()
            _, slot = heapq.heappop(queue)
            draft, position = cascade.remove(slot)
            worth = self._drafter.judged(draft, position).worth
            if queue and worth > queue[0][0]:
                cascade.insert(draft, position, slot)
                heapq.heappush(queue, (worth, slot))

    def _merge(self, slot: int, partner: int) -> bool:
        cascade, drafter = self._cascade, self._drafter
        words, before = (
            np.flatnonzero(cascade.touched[[slot, partner]].any(axis=0)),
            cascade.distances.copy(),
        )
        lesser, lesser_position = cascade.remove(slot)
        lesser_gain = float(cascade.gains(words, before[words]).sum())
        greater, position = cascade.remove(partner)
        gain = float(cascade.gains(words, before[words]).sum())
        worth = gain - drafter.price(lesser, lesser_gain) - drafter.price(greater, gain)
        seed = greater
        if self._share_a_family(lesser, greater):
            shifts = sorted((dict(lesser.shifts) | dict(greater.shifts)).items())
            seed = greater._replace(shifts=tuple(shifts[: kernels.MOST_CHANGES]))
        moved = cascade.best_position(seed, position)
        positions = [moved, lesser_position - (lesser_position > position)]
        best = self._restated(drafter.judged(seed, moved), seed, positions, words.tolist())
        if merged := best.worth > worth:
            self._put_back(best, partner, moving=True)
        else:
            cascade.insert(greater, position, partner)
            cascade.insert(lesser, lesser_position, slot)
        return merged

    def _restated(
        self, best: Candidate, seed: Draft, positions: Iterable[int], words: list[int]
    ) -> Candidate:
        for at, position in enumerate(dict.fromkeys(positions)):
            found = self._drafter.best(seed, position, words, with_kin=not at)
            if found and found.worth > best.worth + 1e-3:
                best = found
        return best

    def _put_back(self, found: Candidate, slot: int, moving: bool) -> None:
        position = self._cascade.after(found.after)
        if moving:
            position = self._cascade.best_position(found.draft, position)
        self._cascade.insert(found.draft, position, slot)

    def _kinship(self, slot: int, other: int) -> int:
        """0 if the second law could not stand in for the first; the more alike, the higher."""
        first, second = self._cascade.drafts[slot], self._cascade.drafts[other]
        overlap = any(
            {*a} >= {*c} and {*b} >= {*d} and (c or len(b) > len(a)) and (d or len(a) > len(b))
            for a, b in first.shifts
            for c, d in second.shifts
        )
        if not overlap and not self._share_a_family(first, second):
            return 0
        return (
            1 + 2 * overlap + len({*first.tests} & {*second.tests}) + (first.tests == second.tests)
        )

    def _share_a_family(self, first: Draft, second: Draft) -> bool:
        families = self._proposals.common_families((*first.shifts, *second.shifts))
        return any(family != ANY_CONSONANT_LOST for family in families)
