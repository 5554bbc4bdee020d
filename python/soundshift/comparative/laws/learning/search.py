"""Add the laws that gain most, then restate, move or drop each in the light of the others."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from soundshift.comparative.laws.learning.cascade import MOST_LAWS, Cascade, Draft, Shift
from soundshift.comparative.laws.learning.drafting import LEAST_ETYMA, Candidate, Drafter
from soundshift.comparative.laws.learning.proposals import Proposals
from soundshift.comparative.laws.learning.revising import Reviser

_LAST = -1
_ROUND_ENDS_AT = 0.5  # Of the first law's worth. Then the errors are read afresh.
_SWEEP_GROWTH = 2.0  # The laws are revised each time that their number has grown so.
_OVERSHOOT = 1.3  # Under a limit, more laws are found, and the least missed are dropped.


class Lead(NamedTuple):
    """A change to try after the law in a slot."""

    shift: Shift
    after: int


class Search:
    drafting = Drafter
    # What a spoiled word counts for, and the least worth of a law: precise laws come first.
    passes: tuple[tuple[float, float], ...] = ((3.0, 20), (1.0, 0))
    hope_per_word = 5.0  # About what a word gains when one of its errors is mended.

    def __init__(self, cascade: Cascade, proposals: Proposals) -> None:
        self.cascade, self._proposals = cascade, proposals
        self._drafter = self.drafting(cascade, proposals)
        self._reviser = Reviser(cascade, self._proposals, self._drafter)
        # What each lead was worth when last tried, and on how many words.
        self._tried: dict[Lead, tuple[float, int]] = {}

    def run(self, most: int) -> None:
        ceiling, next_sweep = (
            min(int(most * _OVERSHOOT) + 3, MOST_LAWS),
            max(4.0, len(self.cascade) * _SWEEP_GROWTH),
        )
        for strictness, least in self.passes:
            self.cascade.strictness = strictness
            self._reviser.unsettle()
            if len(self.cascade):
                self._reviser.revise_all()
            while len(self.cascade) < ceiling and self._add_laws(ceiling, least):
                if len(self.cascade) >= next_sweep:
                    self._reviser.revise_all()
                    next_sweep = max(next_sweep, len(self.cascade)) * _SWEEP_GROWTH
            self._reviser.merge_all()
            self._tried.clear()
            self._reviser.cut_down(most)
        self._reviser.revise_all()

    def _add_laws(self, ceiling: int, least: float) -> bool:
        """One round. A lead is tried only once its hope is the highest, which spares most."""
        cascade, tick = self.cascade, count()
        self._proposals.renew()
        queue: list[tuple[float, int, Lead, list[int], Candidate | None, int]] = [
            (-self._hope(lead, words), next(tick), lead, words, None, 0)
            for lead, words in self._leads()
        ]
        heapq.heapify(queue)
        floor, began = least, len(cascade)
        while queue and -queue[0][0] > floor and len(cascade) < ceiling:
            hope, _, lead, words, found, as_of = heapq.heappop(queue)
            if found and as_of < len(cascade):
                found = self._drafter.judged(found.draft, self._position(lead))
                found = found if found.worth >= -0.9 * hope else None
            if found:
                position = cascade.best_position(found.draft, self._position(lead))
                cascade.insert(found.draft, position)
                floor = max(floor, found.worth * _ROUND_ENDS_AT)
                self._tried.pop(lead, None)
                continue
            found = self._drafter.best(Draft((lead.shift,)), self._position(lead), words)
            self._tried[lead] = max(found.worth, 0) if found else 0, len(words)
            if found:
                heapq.heappush(queue, (-found.worth, next(tick), lead, words, found, len(cascade)))
        return len(cascade) > began

    def _leads(self) -> Iterator[tuple[Lead, list[int]]]:
        """Each change at the end, at the start, and around the laws that made its source."""
        cascade, makers = self.cascade, defaultdict(list)
        for slot, draft in cascade.drafts.items():
            for source, outcome in draft.shifts:
                makers[outcome].append((slot, source))
        for (source, outcome), words in self._proposals.evidence.items():
            if len(words) < LEAST_ETYMA:
                break
            yield Lead((source, outcome), _LAST), words
            if len(cascade):
                yield Lead((source, outcome), 0), words
            for slot, earlier in makers.get(source, []):
                made = [word for word in words if cascade.touched[slot, word]]
                if len(made) >= LEAST_ETYMA and earlier != outcome and (source or not outcome[1:]):
                    before = int(cascade.order[cascade.after(slot) - 1])
                    yield Lead((earlier, outcome), before), made
                    if source and 2 * len(made) > len(words):
                        yield Lead((source, outcome), slot), words

    def _hope(self, lead: Lead, words: list[int]) -> float:
        worth, seen = self._tried.get(lead, (0, 1))
        return worth * min(len(words) / seen, 1) + self.hope_per_word * max(len(words) - seen, 0)

    def _position(self, lead: Lead) -> int:
        return len(self.cascade) if lead.after == _LAST else self.cascade.after(lead.after)
