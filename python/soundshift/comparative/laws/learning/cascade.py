"""The laws found so far, with every word's form after each of them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.sounds import GAP_COST, UNLIKE, Sounds, Test
from soundshift.phonology.segments import Segments

type Codes = tuple[int, ...]
type Shift = tuple[Codes, Codes]  # A source and its outcome.

MOST_LAWS = 600
_ROOM_TO_GROW = 5


class Draft(NamedTuple):
    """A law in numbers. Its sources are all of one length."""

    shifts: tuple[Shift, ...]
    tests: tuple[Test, ...] = ()


class Cascade:
    """Each law has a slot, and `order` lists the slots. Slot 0 comes first, and holds the etyma.

    A law's position is the number of laws before it.
    """

    def __init__(self, pairs: list[tuple[Segments, Segments]], sounds: Sounds) -> None:
        width = max(len(form) for pair in pairs for form in pair) + 1 + _ROOM_TO_GROW
        self.sounds, self.drafts = sounds, dict[int, Draft]()
        self.order = np.zeros(1, np.int64)
        self.words = np.arange(len(pairs))
        self.reflexes = sounds.encode([reflex for _, reflex in pairs], width)
        self.stages = np.zeros((MOST_LAWS + 1, len(pairs), width), np.int16)
        self.stages[0] = sounds.encode([etymon for etymon, _ in pairs], width)
        self.etyma = np.unique(self.stages[0], axis=0, return_inverse=True)[1].ravel()
        self.touched = np.zeros((MOST_LAWS + 1, len(pairs)), bool)
        self._holds = np.zeros((MOST_LAWS + 2, len(pairs)), np.int64)  # Sounds, as bits.
        self._ever_held = self._holds[-1]
        self.strictness = 1.0  # What share of its loss counts, for a word that a law would spoil.
        self.distances = np.zeros(len(pairs), np.int64)
        self.weigh_errors(2.5, 6.0, 0.4)
        self._laws = np.zeros((MOST_LAWS + 1, kernels.STOPS + sounds.size), np.int64)
        self._judging = (sounds.kinds, self.reflexes, sounds.costs, np.zeros((5, width), np.int16))
        self._site_room = np.empty((len(pairs) * width, kernels.PLACES + 2), np.int16)
        self._sites: dict[tuple[int, Codes, int], Ints] = {}
        self._trials: dict[tuple[Draft, int], tuple[Ints, Ints]] = {}
        self._rows: dict[Draft, Ints] = {}
        self._rederive(self.words, 0)

    def __len__(self) -> int:
        return len(self.order) - 1

    def weigh_errors(self, each: float, for_being_wrong: float = 0, fading: float = 0) -> None:
        """A word's loss in nats: more for its first errors, which cost it its regularity.

        A word with many errors is probably no reflex of this etymon, and should weigh less.
        """
        errors = np.arange((self.reflexes.shape[1] + 1) * UNLIKE) / GAP_COST
        self.losses = each * errors + for_being_wrong * (1 - fading**errors)

    def forms(self, position: int) -> Ints:
        return self.stages[self.order[position]]

    def slots(self) -> list[int]:
        return self.order[1:].tolist()

    def after(self, slot: int) -> int:
        """The position just after the law in this slot."""
        return int((self.order == slot).argmax())

    def insert(self, draft: Draft, position: int, slot: int = 0) -> int:
        slot = slot or next(free for free in range(1, MOST_LAWS + 1) if free not in self.drafts)
        changed, _ = self._changes(self._row(draft), position, self.order[:0])
        self.drafts[slot], self._laws[slot] = draft, self._row(draft)
        self.stages[slot], self.touched[slot] = self.forms(position), False
        self._holds[slot] = self._holds[self.order[position]]
        self.order = np.concatenate(
            [self.order[: position + 1], [slot], self.order[position + 1 :]]
        )
        self._rederive(changed, position)
        return slot

    def remove(self, slot: int) -> tuple[Draft, int]:
        position = self.after(slot) - 1
        self.order = self.order[self.order != slot]
        self._rederive(np.flatnonzero(self.touched[slot]), position)
        return self.drafts.pop(slot), position

    def trial(self, draft: Draft, position: int) -> tuple[Ints, Floats]:
        """The words that one more law would change, and what each would gain by it."""
        if (draft, position) not in self._trials:
            later = self.order[position + 1 :]
            self._trials[draft, position] = self._changes(self._row(draft), position, later)
        words, distances = self._trials[draft, position]
        return words, self.gains(words, distances)

    def site_gains(self, shift: Shift, position: int, words: Ints, at: Ints) -> Floats:
        """What each of these words would gain by a change at one place alone."""
        law, later = self._row(Draft((shift,))), self.order[position + 1 :]
        found = self._distances_after(law, position, later, words, at)
        return self.gains(words, found) * (found >= 0)

    def gains(self, words: Ints, distances: Ints) -> Floats:
        gains = self.losses[self.distances[words]] - self.losses[distances]
        return np.where(gains < 0, self.strictness * gains, gains)

    def gains_by_position(self, draft: Draft) -> Floats:
        gains, row = np.zeros(len(self.order)), self._row(draft)
        past = (self.stages, self._holds, self.touched, _worth_trying(row, self._ever_held))
        laws, state = (row, self._laws, self.order), (self.distances, self.losses)
        kernels.gains_by_position(*past, *laws, *self._judging, *state, self.strictness, gains)
        return gains

    def best_position(self, draft: Draft, usual: int) -> int:
        """Of the positions at which a law gains most, the nearest to the usual one."""
        gains = self.gains_by_position(draft)
        best = np.flatnonzero(gains > gains.max() - 1e-6)
        return int(best[np.abs(best - usual).argmin()])

    def count(self, source: Codes, position: int, among: Bools) -> int:
        """About how many of these words have the source."""
        needs = _bits(source)
        return int(np.count_nonzero(among & (self._holds[self.order[position]] & needs == needs)))

    def sites(self, source: Codes, position: int, stride: int) -> Ints:
        """The source's sites in every so many words: what is around it, the word, the place."""
        if (key := (position, source, stride)) not in self._sites:
            codes, room, needs = np.array(source, np.int64), self._site_room, _bits(source)
            having = np.flatnonzero(self._holds[self.order[position]] & needs == needs)
            words = having[::stride].copy()
            count = kernels.find_sites(self.forms(position), words, codes, self.sounds.kinds, room)
            self._sites[key] = room[:count].copy()
        return self._sites[key]

    def _changes(self, law: Ints, position: int, later: Ints) -> tuple[Ints, Ints]:
        words = _worth_trying(law, self._holds[self.order[position]])
        found = self._distances_after(law, position, later, words, np.zeros(len(words), np.int64))
        return words[found >= 0], found[found >= 0]

    def _distances_after(
        self, law: Ints, position: int, later: Ints, words: Ints, only: Ints
    ) -> Ints:
        found, laws = np.empty(len(words), np.int64), (law, self._laws, later)
        kernels.distances_after(self.forms(position), words, only, *laws, *self._judging, found)
        return found

    def _rederive(self, words: Ints, position: int) -> None:
        self._trials.clear()
        self._sites = {key: sites for key, sites in self._sites.items() if key[0] <= position}
        past = self.stages, self._holds, self.touched
        laws = self._laws, self.order, position + 1
        kernels.rederive(*past, words, *laws, *self._judging, self.distances)

    def _row(self, draft: Draft) -> Ints:
        if draft in self._rows:
            return self._rows[draft]
        row = self._rows[draft] = np.zeros(self._laws.shape[1], np.int64)
        row[kernels.STOPS :] = stops = self.sounds.stops(draft.tests)
        sources = [source for source, _ in draft.shifts]
        needs = [[source[at] for source in sources] for at in range(len(sources[0]))] or [[0]]
        needs += [
            np.flatnonzero(~stops >> test.place & 1).tolist()
            for test in draft.tests
            if test.place < kernels.VOWEL_COUNT and not test.unless
        ]
        rarest = min(needs[1:] or needs, key=lambda codes: (0 in codes, len(codes)))
        used = sum({1 << test.place for test in draft.tests})
        row[: kernels.CHANGES] = _bits(needs[0]), _bits(rarest), len(sources), len(sources[0]), used
        shifts = row[kernels.CHANGES : kernels.STOPS].reshape(-1, kernels.CHANGE_WIDTH)
        for into, (source, outcome) in zip(shifts, draft.shifts, strict=False):
            into[: len(source)] = source
            into[kernels.LONGEST_SOURCE :][: len(outcome) + 1] = len(outcome), *outcome
        return row


def _worth_trying(law: Ints, holds: Ints) -> Ints:
    return np.flatnonzero(
        (holds & law[kernels.NEEDS] != 0) & (holds & law[kernels.ALSO_NEEDS] != 0)
    )


def _bits(codes: Iterable[int]) -> int:
    return int(np.uint64(sum({1 << (code & kernels.LAST_BIT) for code in codes})).view(np.int64))
