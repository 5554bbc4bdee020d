"""What a network sees at each column of aligned cognates."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from soundshift.alignment.multiple import ABSENT, Columns
from soundshift.arrays import Bools, Ints
from soundshift.phonology.inventory import Inventory

# Languages come nearest first, and only the nearest are described in full.
DETAILED_LANGUAGES = 5
PAIRED_LANGUAGES = 4
ALL_LANGUAGES = -1
_BASE = 1021


@dataclass(frozen=True)
class Keys:
    """Column × slot: a number for each feature's value, or ABSENT. Slot k is language k's sound."""

    values: Ints
    languages: Ints  # the language that each slot describes, or ALL_LANGUAGES


@dataclass(frozen=True)
class Vocabulary:
    """The features that training met."""

    known: Ints

    @classmethod
    def of(cls, keys: Keys) -> Vocabulary:
        return cls(np.unique(keys.values[keys.values >= 0]))

    def number(self, keys: Keys) -> Ints:
        known = np.append(self.known, np.iinfo(np.int64).max)
        places = np.searchsorted(known, keys.values)
        return np.where(known[places] == keys.values, places, ABSENT).astype(np.int32)


def describe_columns(columns: Columns, alphabet: Inventory) -> Keys:
    sounds = columns.sounds.astype(np.int64)
    count = sounds.shape[1]
    rows = [_Row(sounds[:, k], columns, alphabet) for k in range(count)]
    slots = [(k, (k, "sound"), [row.sound]) for k, row in enumerate(rows)]
    for k, row in enumerate(rows):
        slots += [(k, (k, name), parts) for name, parts in row.context(k < DETAILED_LANGUAGES)]
    if count > 1:
        majority = _Row(_majority(sounds, len(alphabet)), columns, alphabet)
        slots += [(k, (ALL_LANGUAGES, "any"), [row.sound]) for k, row in enumerate(rows)]
        slots += [(ALL_LANGUAGES, (ALL_LANGUAGES, "sound"), [majority.sound])]
        slots += [(ALL_LANGUAGES, (ALL_LANGUAGES, n), parts) for n, parts in majority.context(True)]
        for a, b in combinations(range(min(count, PAIRED_LANGUAGES)), 2):
            slots += [(a, (a, f"with {b}"), [rows[a].sound, rows[b].sound])]
    templates = {name: number for number, (_, name, _) in enumerate(slots)}
    values = [_key(templates[name], parts) for _, name, parts in slots]
    return Keys(np.stack(values, axis=1), np.array([language for language, _, _ in slots]))


class _Row:
    """One language's line of the alignment, and the sounds around each of its columns."""

    def __init__(self, sound: Ints, columns: Columns, alphabet: Inventory) -> None:
        self.sound = sound
        self.first, self.last = columns.starts[columns.owner], columns.starts[columns.owner + 1] - 1
        self.classes = np.append(alphabet.classes, alphabet.classes.max() + 1)
        self.broad = np.append(alphabet.broad_classes, 0)
        self.is_sound = (sound > 0) & (sound < len(alphabet))
        self.is_vowel = np.append(alphabet.is_vowel, False)[sound]

    def context(self, detailed: bool) -> Iterator[tuple[str, list[Ints]]]:
        sound, kind = self.sound, self.classes
        present = np.minimum(sound, 0)
        before, after = self._previous(self.is_sound), self._next(self.is_sound)
        left, right = self._at(before), self._at(after)
        yield "left", [present, left]
        yield "right", [present, right]
        yield "between", [sound, kind[left], kind[right]]
        if not detailed:
            return
        far_left, far_right = self._at(before[before]), self._at(after[after])
        far_left, far_right = far_left * (left > 0), far_right * (right > 0)
        start = np.where(self.is_sound[self.first], self.first, after[self.first])
        vowels = np.cumsum(self.is_vowel)
        vowels_after = np.minimum(vowels[self.last] - vowels, 3)
        yield "after", [sound, left]
        yield "before", [sound, right]
        yield "after class", [sound, kind[left]]
        yield "before class", [sound, kind[right]]
        yield "between broad", [sound, self.broad[left], self.broad[right]]
        yield "trigram", [left, sound, right]
        yield "ahead", [sound, right, far_right]
        yield "behind", [sound, left, far_left]
        yield "shape", [kind[sound] + present * 99, kind[right], kind[far_right], vowels_after]
        yield "syllable", [sound, vowels_after]
        yield "next vowel", [sound, self._at(self._next(self.is_vowel))]
        yield "last vowel", [sound, self._at(self._previous(self.is_vowel))]
        yield "onset", [sound, sound[start]]
        yield "ending", [sound, sound[before[self.last]]]
        yield "any onset", [kind[sound] + present * 99, sound[start]]
        yield "any ending", [kind[sound] + present * 99, sound[before[self.last]]]

    def _previous(self, wanted: Bools) -> Ints:
        """The nearest wanted column before each, or else the boundary of its set."""
        latest = np.maximum.accumulate(np.where(wanted, np.arange(len(wanted)), -1))
        previous = np.append(-1, latest[:-1])
        return np.where(previous >= self.first, previous, self.last)

    def _next(self, wanted: Bools) -> Ints:
        places = np.where(wanted, np.arange(len(wanted)), len(wanted))
        soonest = np.minimum.accumulate(places[::-1])[::-1]
        return np.minimum(np.append(soonest[1:], len(wanted)), self.last)

    def _at(self, places: Ints) -> Ints:
        return self.sound[places]


def _majority(sounds: Ints, gap: int) -> Ints:
    """The commonest sound of each column. Nearer languages break ties, and gaps count for less."""
    weight = np.where(sounds == gap, 0.6, 1.0) * (sounds >= 0)
    weight *= np.linspace(1.2, 1, sounds.shape[1])
    votes = [((sounds == sounds[:, [k]]) * weight).sum(axis=1) for k in range(sounds.shape[1])]
    return sounds[np.arange(len(sounds)), np.argmax(votes, axis=0)]


def _key(template: int, parts: list[Ints]) -> Ints:
    key = np.zeros(len(parts[0]), np.int64)
    for part in parts:
        key = key * _BASE + part
    return np.where(parts[0] >= 0, key * _BASE + template, ABSENT)
