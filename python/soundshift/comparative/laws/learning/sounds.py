"""One language's sounds as numbers, with the price of each error and of each part of a law.

Prices are in nats: a law is worth stating if it saves more in errors than it takes to state.
docs/laws.md says how they were chosen.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from soundshift.arrays import Bools, Ints
from soundshift.comparative.laws.law import GEMINATE, LONG_VOWEL, NON_LIQUID, SYLLABLES, Sound
from soundshift.comparative.laws.learning import kernels
from soundshift.comparative.laws.learning.kernels import (
    ACROSS_CONSONANT,
    ACROSS_VOWEL,
    LEFT,
    NEAREST_VOWEL,
    NEIGHBOUR,
    RIGHT,
    VOWEL_COUNT,
)
from soundshift.phonology.inventory import Inventory
from soundshift.phonology.natural import CONSONANT, VOWEL, natural_classes
from soundshift.phonology.segments import Segments

GAP_COST = 10  # Edit distances are in tenths of a lost or added sound.
_NEAREST, _FARTHEST = 8, 14  # Between two sounds of one kind.
_MISSING = 14
UNLIKE = GAP_COST + _MISSING
_GLIDING = UNLIKE - 8

_PLACE_PRICES = {NEIGHBOUR: 1.0, ACROSS_CONSONANT: 3.0, ACROSS_VOWEL: 3.2, NEAREST_VOWEL: 2.6}
_LEFT_PRICE = 0.1  # Sounds more often follow what comes after them.
_SOUND_PRICE, _CLASS_PRICES, _SYLLABLE_PRICE = 3.0, (1.0, 2.8, 4.0), 3.5
UNLESS_PRICE, _OR_PRICE = 1.5, 0.5
_NEVER = 1e9
_FLAGS = {
    CONSONANT: kernels.IS_CONSONANT, VOWEL: kernels.IS_VOWEL, NON_LIQUID: kernels.IS_NON_LIQUID,
    LONG_VOWEL: kernels.IS_LONG, GEMINATE: kernels.IS_LONG,
}  # fmt: skip
_COUNTS = {
    "under stress by weight": (kernels.STRESS, [1]),
    "in the first syllable": (VOWEL_COUNT + LEFT, [0]),
    "in the second syllable": (VOWEL_COUNT + LEFT, [1]),
    "in the last syllable": (VOWEL_COUNT + RIGHT, [0]),
    "in the penult": (VOWEL_COUNT + RIGHT, [1]),
    "in the antepenult": (VOWEL_COUNT + RIGHT, [2]),
    "before the penult": (VOWEL_COUNT + RIGHT, [2, 3]),
    "before the antepenult": (VOWEL_COUNT + RIGHT, [3]),
    "in a closed syllable": (kernels.CLOSED, [1]),
}


class Test(NamedTuple):
    """What stands at a place must be in one of these classes; or, with `unless`, in none."""

    place: int
    classes: tuple[int, ...]
    unless: bool = False


class Sounds:
    """Code 0 is the word's edge, and the last code is nothing at all."""

    def __init__(self, forms: Iterable[Segments]) -> None:
        self._inventory = Inventory.of(forms)
        self.spelling, self.codes = self._inventory.sounds, self._inventory.numbers
        sounds = self.spelling[1:]
        self.size = max(len(self.spelling), kernels.MOST_VOWELS_COUNTED) + 1
        self.kinds = np.zeros(self.size, np.int64)
        for name, flag in _FLAGS.items():
            self.kinds[[self.codes[sound] for sound in sounds if name.has(sound)]] |= flag
        self.costs = _edit_costs(
            self._inventory, self.kinds[: len(self.spelling)] % kernels.IS_LONG
        )
        self.natural = natural_classes(sounds)
        self._list_classes()
        self.inside, self._stops = cache(self._inside), cache(self._stops_of)
        self._price = cache(self._price_of)

    def _list_classes(self) -> None:
        """What a test can ask for: `names`, `members` (class × code), `prices` (place × class)."""
        self.names: list[Sound] = [*self.spelling, *self.natural.values(), *SYLLABLES]
        self.members = np.zeros((len(self.names), self.size), bool)
        groups = [*([sound] for sound in self.spelling), *self.natural]
        for row, group in zip(self.members, groups, strict=False):
            row[[self.codes[sound] for sound in group]] = True
        own = [_CLASS_PRICES[0], *[_SOUND_PRICE] * (len(self.spelling) - 1)]
        # Of two classes that fit alike, the smaller claims less.
        own += [_CLASS_PRICES[len(c.features)] + len(m) / 1000 for m, c in self.natural.items()]
        self.class_prices = np.array([*own, *[_SYLLABLE_PRICE] * len(SYLLABLES)], np.float32)
        self.prices = np.full((kernels.PLACES, len(self.names)), _NEVER, np.float32)
        for place, price in _PLACE_PRICES.items():
            self.prices[place + LEFT, : len(own)] = np.add(own, price + _LEFT_PRICE)
            self.prices[place + RIGHT, : len(own)] = np.add(own, price)
        vowels = self.members @ (self.kinds & kernels.IS_VOWEL > 0)
        some_vowels = vowels & (self.class_prices > _CLASS_PRICES[1] - 1)
        self.prices[NEAREST_VOWEL : NEAREST_VOWEL + 2, ~some_vowels] = _NEVER
        for at, name in enumerate(SYLLABLES, start=len(own)):
            place, counts = _COUNTS[name]
            self.members[at, counts] = True
            self.prices[place, at] = _SYLLABLE_PRICE
        self.by_code = np.ascontiguousarray(self.members.T, np.float32)
        self.scratch = np.empty(len(self.names), np.float32)

    def encode(self, forms: list[Segments], width: int) -> Ints:
        padded, rows = self._inventory.padded(forms), np.zeros((len(forms), width), np.int16)
        rows[:, 0], rows[:, 1 : padded.shape[1] + 1] = np.count_nonzero(padded, axis=1), padded
        return rows

    def decode(self, codes: Iterable[int]) -> Segments:
        return tuple(self.spelling[code] for code in codes)

    def stops(self, tests: Sequence[Test]) -> Ints:
        """For each code, a bit for every place where it fails a test."""
        return reduce(or_, map(self._stops, tests)) if tests else np.zeros(self.size, np.int64)

    def price(self, tests: Iterable[Test]) -> float:
        return sum(map(self._price, tests))

    def _inside(self, classes: tuple[int, ...]) -> Bools:
        return np.logical_or.reduce(self.members[list(classes)])

    def _stops_of(self, test: Test) -> Ints:
        return (self.inside(test.classes) == test.unless).astype(np.int64) << test.place

    def _price_of(self, test: Test) -> float:
        first, *others = test.classes
        alternatives = self.class_prices[others].sum() + _OR_PRICE * len(others)
        return float(self.prices[test.place, first] + alternatives + UNLESS_PRICE * test.unless)


def _edit_costs(inventory: Inventory, kinds: Ints) -> Ints:
    """A derived sound × the reflex's, with the gap first. Like sounds cost less."""
    unlike = 1 - inventory.similarity
    high = inventory.having("close", "near-close", "close-mid")
    gliding = np.outer(inventory.having("glide", "lateral"), high) | (unlike < 0.4)
    across = np.where(gliding | gliding.T, _GLIDING + 4 * unlike, UNLIKE)
    within = _NEAREST + (_FARTHEST - _NEAREST) * unlike
    costs = np.rint(np.where(kinds[:, None] == kinds, within, across)).astype(np.int16)
    costs[:, 0], costs[0] = GAP_COST, _MISSING
    np.fill_diagonal(costs, 0)
    return costs
