"""The sounds of a data set as numbers, with their properties, classes and similarity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from soundshift.arrays import Bools, Floats, Ints
from soundshift.phonology.features import describe, is_tone, is_vowel
from soundshift.phonology.segments import BOUNDARY, Segments

# The contexts of an edit. The 2007 model sees only the first letter of each.
CLASSES = (
    *(BOUNDARY, "T", "V[front]", "V[back]"),
    *("C[stop]", "C[fricative]", "C[nasal]", "C[approximant]"),
)


@dataclass(frozen=True)
class Inventory:
    """Sound 0 is the word boundary."""

    sounds: tuple[str, ...]

    @classmethod
    def of(cls, forms: Iterable[Segments]) -> Inventory:
        return cls((BOUNDARY, *sorted({sound for form in forms for sound in form})))

    def __len__(self) -> int:
        return len(self.sounds)

    def encode(self, form: Segments) -> list[int]:
        """A sound outside the alphabet counts as the one most like it."""
        numbers = self.numbers
        return [numbers.get(sound) or self._nearest(sound) for sound in form]

    def padded(self, forms: Sequence[Segments]) -> Ints:
        """Form × position, for forms of known sounds. Each ends with at least one boundary."""
        lengths = np.array([len(form) for form in forms], dtype=int)
        inside = np.arange(lengths.max(initial=0) + 1) < lengths[:, None]
        words = np.zeros(inside.shape, np.int32)
        words[inside] = list(map(self.numbers.__getitem__, chain.from_iterable(forms)))
        return words

    def decode(self, word: Ints) -> Segments:
        numbers = word.tolist()
        return tuple(self.sounds[number] for number in numbers[: numbers.index(0)])

    def having(self, *properties: str) -> Bools:
        """Which sounds have any of these properties, as `features.describe` names them."""
        return np.array([not describe(sound).isdisjoint(properties) for sound in self.sounds])

    @cached_property
    def classes(self) -> Ints:
        """Each sound's place in CLASSES."""
        return np.array([CLASSES.index(_class_of(sound)) for sound in self.sounds])

    @cached_property
    def broad_classes(self) -> Ints:
        """Like `classes`, with one class for all vowels and one for all consonants."""
        letters = [name[0] for name in CLASSES]
        return np.array([letters.index(letter) for letter in letters])[self.classes]

    @cached_property
    def is_vowel(self) -> Bools:
        return np.array([is_vowel(sound) for sound in self.sounds])

    @cached_property
    def properties(self) -> Bools:
        """Sound × IPA property."""
        described = [describe(sound) for sound in self.sounds]
        names = sorted(frozenset().union(*described))
        return np.array([[name in has for name in names] for has in described])

    @cached_property
    def similarity(self) -> Floats:
        """Sound × sound: the share of their properties that they have in common."""
        has = self.properties.astype(float)
        both = has @ has.T
        either = has.sum(axis=1)[:, None] + has.sum(axis=1) - both
        likeness = both / np.maximum(either, 1)
        np.fill_diagonal(likeness, 1)
        return likeness

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {sound: number for number, sound in enumerate(self.sounds)}

    def _nearest(self, sound: str) -> int:
        has = describe(sound)
        return min(range(1, len(self)), key=lambda k: len(has ^ describe(self.sounds[k])))


def _class_of(sound: str) -> str:
    has = describe(sound)
    if "boundary" in has:
        return BOUNDARY
    if is_tone(sound):
        return "T"
    if is_vowel(sound):
        return "V[front]" if "front" in has and "open" not in has else "V[back]"
    if has & {"plosive", "affricate"}:
        return "C[stop]"
    return next((f"C[{name}]" for name in ("fricative", "nasal") if name in has), "C[approximant]")
